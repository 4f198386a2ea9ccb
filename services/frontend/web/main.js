// The address holds the view and the search. Everything shown follows from it.
import { hasKey, KeyNeeded, pageSettings, search, useKey } from "./api.js";
import { element, fill, find } from "./dom.js";
import { showOffers, showOthers } from "./offers.js";
import { watchRetailers } from "./retailers.js";
import { showTimeline } from "./timeline.js";
import { showWinner } from "./winner.js";
import { count, duration } from "./wording.js";

const form = /** @type {HTMLFormElement} */ (find("#search-form"));
const keyForm = /** @type {HTMLFormElement} */ (find("#key-form"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
// Parameters of the API that have no field, but that a shared address may hold.
const IDENTIFIERS = ["gtin", "mpn", "brand"];
const OPTIONS = ["country", "retailers", "exclude_caveats", "max_age_s", "limit"];
let current = new AbortController();

/** @param {string} text @param {string} tone */
function announce(text, tone = "") {
  Object.assign(find("#status"), { textContent: text, className: tone });
}

/** @param {import("./api.js").Result} result @param {boolean} isFinal */
function showResult(result, isFinal) {
  const missing = result.retailers.filter(({ status }) => status !== "ok").map(({ name }) => name);
  const asked = count(result.retailers.length, "retailer");
  const answered = `${result.retailers.length - missing.length} of ${asked} answered`;
  if (!isFinal) announce(`Asking ${asked}…`);
  else if (result.complete) announce(`Complete: ${answered} in ${duration(result.elapsed_ms)}.`, "good");
  else
    announce(
      `Incomplete: ${answered}. There may be a lower price at ${missing.length > 3 ? "the others" : missing.join(" or ")}.`,
      "warn",
    );
  find("#result").hidden = false;
  for (const show of [showWinner, showOffers, showOthers, showTimeline]) show(result, isFinal);
}

function parametersInAddress() {
  const known = [...fields.map(({ name }) => name), ...IDENTIFIERS, ...OPTIONS];
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => known.includes(name)));
}

/** @param {AbortSignal} signal */
async function showSearch(signal) {
  const parameters = parametersInAddress();
  const asked = parameters.get("q") || parameters.get("gtin") || parameters.get("mpn");
  if (parameters.get("condition") === "new") parameters.delete("condition");
  for (const field of fields) field.value = parameters.get(field.name) ?? "";
  document.title = asked ? `${asked} · Price Buster` : "Price Buster";
  find("#welcome").hidden = find("#examples").hidden = Boolean(asked);
  find("#result").hidden = true;
  announce("");
  if (asked) await search(parameters, signal, showResult);
}

async function followAddress() {
  current.abort();
  const { signal } = (current = new AbortController());
  const view = location.hash === "#retailers" ? "retailers" : "search";
  for (const name of ["search", "retailers"]) {
    find(`#${name}-view`).hidden = name !== view;
    find(`#${name}-link`).ariaCurrent = name === view ? "page" : null;
  }
  try {
    await (view === "search" ? showSearch(signal) : watchRetailers(signal));
  } catch (error) {
    if (signal.aborted) return;
    const cause = /** @type {Error} */ (error).message.replaceAll("`", "");
    if (view === "search") announce(`The search failed: ${cause}.`, "bad");
    else fill(find("#retailers-view"), `The retailers cannot be listed: ${cause}.`);
    if (error instanceof KeyNeeded) askForKey();
  }
}

function askForKey() {
  keyForm.hidden = false;
  find("#key-form input").focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const parameters = new URLSearchParams(
    fields.filter(({ value }) => value.trim()).map(({ name, value }) => [name, value]),
  );
  for (const [name, value] of parametersInAddress()) if (OPTIONS.includes(name)) parameters.set(name, value);
  if (location.search !== `?${parameters}`) history.pushState(null, "", `?${parameters}`);
  followAddress();
});

keyForm.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(String(new FormData(keyForm).get("key")).trim());
  keyForm.reset();
  keyForm.hidden = true;
  followAddress();
});

addEventListener("popstate", followAddress);
fill(find("#currencies"), ...Intl.supportedValuesOf("currency").map((code) => element("option", code)));
followAddress();

const { examples, needs_key } = await pageSettings();
fill(
  find("#examples"),
  ...examples.map((q) => Object.assign(element("a", q), { href: `?${new URLSearchParams({ q })}` })),
);
if (needs_key && !hasKey()) askForKey();
