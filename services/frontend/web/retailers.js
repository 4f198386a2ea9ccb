// The Retailers view: each one's true state, since when, and what to do about it.
import { KeyNeeded, retailers } from "./api.js";
import { element, fill, find } from "./dom.js";
import { age, count, say, sentence } from "./wording.js";

/** @import { Retailer, Retailers } from "./api.js" */

const REFRESH_MS = 1000;
const DEFAULT_FILE = "pricebuster.toml";
/** The worst first. @type {Record<string, string>} */
const TONES = {
  failing: "bad",
  no_worker: "bad",
  paused: "warn",
  stale: "warn",
  unknown: "warn",
  starting: "warn",
  ready: "good",
  disabled: "soft",
};

/** @param {string} time */
function retryText(time) {
  const minutes = Math.round((Date.parse(time) - Date.now()) / 60_000);
  return `It is tried again ${minutes < 2 ? "within two minutes" : `in ${count(minutes, "minute")}`}.`;
}

/** @param {Retailer} retailer @param {string} file the configuration's name; empty if this key may not know it */
function nextStep({ name, state, offers, rejected, terms, file: source }, file) {
  const option = ["", DEFAULT_FILE].includes(file) ? "" : ` --config ${shellWord(file)}`;
  const check = element("code", `pricebuster check ${name}${option}${offers === undefined ? " --query WORDS" : ""}`);
  const section = element("code", `[retailers.${name.includes(".") ? `"${name}"` : name}]`);
  const settings = [section, ` in ${file || "the configuration"}`];
  if (state === "unknown") return [];
  if (state === "starting") return ["It can be searched as soon as its worker has loaded it."];
  if (state === "disabled")
    return ["To use it, remove ", element("code", "enabled = false"), " from ", ...settings, "."];
  // Only a retailer that one of our own workers serves has terms here, and only such a one can be checked.
  if (state === "no_worker")
    return [terms ? "Start its worker, or read that worker's log." : "Start the worker that serves it."];
  if (state === "ready") return rejected ? [check, " shows the rows."] : [];
  if (!terms) return ["Read the log of the worker that serves it."];
  return ["Run ", check, ` to see the cause, then mend ${source ?? "its source"} or `, ...settings, "."];
}

/** @param {string} word */
const shellWord = (word) => (/^[\w.-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Retailer} retailer @param {string} file */
function detailsOf(retailer, file) {
  const { state, last_error, last_error_at, last_ok_at, retry_at, offers, rejected, loaded_at, rejections } = retailer;
  const { since } = retailer;
  const when = last_error_at ? `, ${age(last_error_at)}` : "";
  const facts = [
    since && state !== "ready" && `This began ${age(since)}.`,
    loaded_at && `${count(offers ?? 0, "offer")}, loaded ${age(loaded_at)}.`,
    rejected && `${count(rejected, "row")} rejected.`,
    offers === undefined && state === "ready" && !last_ok_at && "Not asked yet.",
    offers === undefined && last_ok_at && `Last answered ${age(last_ok_at)}.`,
    retry_at && retryText(retry_at),
  ].filter(Boolean);
  const step = nextStep(retailer, file);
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

/** @param {Retailer} retailer @param {string} file */
function row(retailer, file) {
  const { name, label, state, workers, queued } = retailer;
  return element(
    "tr",
    element("th", label ?? name, label && element("p.soft", name)),
    element("td", element(`span.tag.${TONES[state] ?? "warn"}`, say(state))),
    element(
      "td.soft",
      !["unknown", "starting", "disabled"].includes(state) && `${count(workers, "worker")}, ${queued} queued`,
    ),
    element("td", ...detailsOf(retailer, file)),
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

/** A worker takes no jobs for a feed that it has not read yet, but it is there. @param {Retailer} retailer */
function asShown(retailer) {
  if (retailer.state !== "no_worker" || retailer.offers === undefined) return retailer;
  return { ...retailer, state: retailer.last_error ? "failing" : "starting" };
}

/** @param {Retailers["configuration"]} configuration */
function configurationNotices(configuration) {
  const { file = "", loaded_at = "", error, needs_restart = [] } = configuration ?? {};
  const refused =
    error && `${file} was refused, so the settings that were loaded ${age(loaded_at)} stay in force. ${error}`;
  const waiting = needs_restart.length > 0 && `These changes in ${file} need a restart: ${needs_restart.join(", ")}.`;
  return [element("p.notice.bad", refused), element("p.notice.warn", waiting)];
}

/** @param {Retailers} known @param {string} problem why no state is known, if none is */
function show({ retailers, starting, disabled, configuration }, problem) {
  const file = configuration?.file ?? "";
  const only = (/** @type {string} */ name, /** @type {string} */ state) => ({ name, state, workers: 0, queued: 0 });
  const list = [
    ...retailers.map((each) => (problem ? { ...only(each.name, "unknown"), label: each.label } : asShown(each))),
    ...starting.map((name) => only(name, "starting")),
    ...disabled.map((name) => only(name, "disabled")),
  ];
  const rank = (/** @type {Retailer} */ { state }) => Object.keys(TONES).indexOf(state);
  const rows = list.sort((a, b) => rank(a) - rank(b)).map((each) => row(each, file));
  const headings = ["Retailer", "State", "Load", "Details"].map((text) => element("th", text));
  const fresh = element(
    "div",
    element("p.notice.bad", problem),
    ...configurationNotices(configuration),
    list.length > 0 && element("table", element("thead", element("tr", ...headings)), element("tbody", ...rows)),
    list.length === 0 &&
      !problem &&
      element("p", `No retailers yet. Add one to ${file || "the configuration"}, or start a worker.`),
  );
  const shown = find("#retailers-view").firstElementChild;
  if (shown) update(shown, fresh);
  else fill(find("#retailers-view"), fresh);
}

/** Keeps the view current until `signal` aborts, through any outage of the server. @param {AbortSignal} signal */
export async function watchRetailers(signal) {
  document.title = "Retailers · Price Buster";
  /** @type {Retailers} */
  let known = { brokers_up: 0, retailers: [], starting: [], disabled: [] };
  while (!signal.aborted) {
    try {
      known = await retailers(AbortSignal.timeout(5 * REFRESH_MS));
      const noBroker =
        "The front end reaches no broker, so no retailer can be asked. Start the broker, or read its log.";
      show(known, known.brokers_up === 0 ? noBroker : "");
    } catch (error) {
      if (error instanceof KeyNeeded) throw error;
      known = { ...known, configuration: undefined };
      show(known, `${sentence(/** @type {Error} */ (error).message)} This page keeps trying.`);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
