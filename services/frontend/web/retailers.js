// The Retailers view: each one's true state, since when, and what to do about it.
import { KeyNeeded, retailers } from "./api.js";
import { element, fill, find } from "./dom.js";
import { age, count, say, sentence } from "./wording.js";

/** @import { Retailer } from "./api.js" */

const REFRESH_MS = 1000;
/** The worst first. @type {Record<string, string>} */
const TONES = { failing: "bad", no_worker: "bad", paused: "warn", stale: "warn", unknown: "warn", ready: "good" };

/** @param {string} time */
function retryText(time) {
  const minutes = Math.round((Date.parse(time) - Date.now()) / 60_000);
  return `It is tried again ${minutes < 2 ? "within two minutes" : `in ${count(minutes, "minute")}`}.`;
}

/** @param {Retailer} retailer */
function nextStep({ name, state, offers, rejected }) {
  const check = element("code", `pricebuster check ${name}${offers === undefined ? " --query WORDS" : ""}`);
  if (state === "no_worker" && offers === undefined) return ["Start its worker, or read that worker's log."];
  if (state === "ready") return rejected ? [check, " shows the rows."] : [];
  return state === "unknown" ? [] : ["Run ", check, " to see the cause, then mend its source or its settings."];
}

/** @param {Retailer} retailer */
function detailsOf(retailer) {
  const { state, last_error, last_error_at, last_ok_at, retry_at, offers, rejected, loaded_at, rejections } = retailer;
  const when = last_error_at ? `, ${age(last_error_at)}` : "";
  const facts = [
    loaded_at && `${count(offers ?? 0, "offer")}, loaded ${age(loaded_at)}.`,
    rejected && `${count(rejected, "row")} rejected.`,
    offers === undefined && state === "ready" && !last_ok_at && "Not asked yet.",
    offers === undefined && last_ok_at && `Last answered ${age(last_ok_at)}.`,
    retry_at && retryText(retry_at),
  ].filter(Boolean);
  const step = nextStep(retailer);
  const error = state === "ready" ? `${last_error_at ? "Earlier error" : "Note"}${when}` : `Error${when}`;
  return [
    last_error && element(state === "ready" ? "p.soft" : "p", `${error}: ${last_error}`),
    facts.length > 0 && element("p.soft", facts.join(" ")),
    ...(rejections ?? []).map((each) =>
      element("p.soft.rejection", `${count(each.count, "row")} like ${each.example}`),
    ),
    step.length > 0 && element("p.soft", ...step),
  ];
}

/** @param {Retailer} retailer */
function row(retailer) {
  const { name, label, state, workers, queued } = retailer;
  return element(
    "tr",
    element("th", label ?? name, label && element("p.soft", name)),
    element("td", element(`span.tag.${TONES[state] ?? "warn"}`, say(state))),
    element("td.soft", state !== "unknown" && `${count(workers, "worker")}, ${queued} queued`),
    element("td", ...detailsOf(retailer)),
  );
}

/** Replaces only the parts that differ, so that selected text stays selected. @param {Element} shown @param {Element} fresh */
function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const hasOnlyElements = (/** @type {Element} */ each) => each.childNodes.length === each.childElementCount;
  const isAlike =
    shown.cloneNode().isEqualNode(fresh.cloneNode()) && shown.childElementCount === fresh.childElementCount;
  if (!isAlike || !hasOnlyElements(shown) || !hasOnlyElements(fresh)) return shown.replaceWith(fresh);
  [...fresh.children].forEach((child, i) => update(shown.children[i], child));
}

/** @param {Retailer[]} list @param {string} problem why no state is known, if none is */
function show(list, problem) {
  const rank = (/** @type {Retailer} */ { state }) => Object.keys(TONES).indexOf(state);
  const rows = list
    .map((each) => (problem ? { name: each.name, label: each.label, workers: 0, queued: 0, state: "unknown" } : each))
    .sort((a, b) => rank(a) - rank(b))
    .map(row);
  const headings = ["Retailer", "State", "Load", "Details"].map((text) => element("th", text));
  const fresh = element(
    "div",
    element("p.notice.bad", problem),
    list.length > 0 && element("table", element("thead", element("tr", ...headings)), element("tbody", ...rows)),
    list.length === 0 && !problem && element("p", "No retailers yet. Add one to the configuration, or start a worker."),
  );
  const shown = find("#retailers-view").firstElementChild;
  if (shown) update(shown, fresh);
  else fill(find("#retailers-view"), fresh);
}

/** Keeps the view current until `signal` aborts, through any outage of the server. @param {AbortSignal} signal */
export async function watchRetailers(signal) {
  document.title = "Retailers · Price Buster";
  /** @type {Retailer[]} */
  let known = [];
  while (!signal.aborted) {
    try {
      const answer = await retailers(AbortSignal.timeout(5 * REFRESH_MS));
      known = answer.retailers;
      const noBroker =
        "The front end reaches no broker, so no retailer can be asked. Start the broker, or read its log.";
      show(known, answer.brokers_up === 0 ? noBroker : "");
    } catch (error) {
      if (error instanceof KeyNeeded) throw error;
      show(known, `${sentence(/** @type {Error} */ (error).message)} This page keeps trying.`);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
