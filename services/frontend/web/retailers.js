import { retailers } from "./api.js";
import { element, fill, find } from "./dom.js";
import { say } from "./wording.js";

const REFRESH_MS = 1000;
/** @type {Record<string, string>} */
const TONES = { ready: "good", no_worker: "bad", failing: "bad" };

/** @param {import("./api.js").Retailer} retailer */
const row = ({ name, state, workers, queued, last_error }) =>
  element(
    "tr",
    element("th", name),
    element("td", element(`span.tag.${TONES[state] ?? "warn"}`, say(state))),
    element("td", String(workers)),
    element("td", String(queued)),
    element("td.soft", last_error),
  );

/** Keeps the view current until `signal` aborts. @param {AbortSignal} signal */
export async function watchRetailers(signal) {
  while (!signal.aborted) {
    const list = await retailers(signal);
    const headings = ["Retailer", "State", "Workers", "Queued", "Last error"].map((text) => element("th", text));
    fill(
      find("#retailers-view"),
      list.length === 0
        ? element("p", "No retailers yet. Add one to the configuration, or start a worker.")
        : element("table", element("thead", element("tr", ...headings)), element("tbody", ...list.map(row))),
    );
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
