// The search view. It runs the address's search, and shows each state of the result as retailers answer.
import { currentSearch, pageSize, subjectOf } from "./address.js";
import { KeyNeeded, search } from "./api.js";
import { find } from "./dom.js";
import { showDefaults, showSearchInForm } from "./form.js";
import { loadLabels } from "./labels.js";
import { closeSums, showOffers } from "./offers.js";
import { showOthers } from "./others.js";
import { showProducts } from "./products.js";
import { announce, announceResult } from "./status.js";
import { showTimeline } from "./timeline.js";
import { showPages, showToolbar } from "./toolbar.js";
import { showWinner } from "./winner.js";

/** @import { Result } from "./api.js" */

/** @param {Result} result @param {boolean} isFinal @param {AbortSignal} signal */
function showResult(result, isFinal, signal) {
  announceResult(result, isFinal);
  // A result that is on show stays, dimmed, until the next has something to put in its place.
  if (!isFinal && !result.best && !find("#result").hidden && find("#result").ariaBusy) return;
  Object.assign(find("#result"), { hidden: false, ariaBusy: null });
  showDefaults(result);
  showToolbar(result);
  showWinner(result, isFinal);
  (result.one_product ? showOffers : showProducts)(result);
  showPages(result);
  showOthers(result, signal);
  showTimeline(result);
}

/** What is known once the rest of an answer can no longer come. @param {Result} result */
const cutOff = (result) => ({
  ...result,
  complete: false,
  retailers: result.retailers.map((each) => (each.status === "pending" ? { ...each, status: "lost" } : each)),
});

/** @param {AbortSignal} signal */
export async function showSearch(signal) {
  showSearchInForm();
  const parameters = currentSearch();
  const subject = subjectOf(parameters);
  document.title = subject ? `${subject} · Price Buster` : "Price Buster";
  find("#welcome").hidden = find("#examples").hidden = Boolean(subject);
  find("#result").ariaBusy = "true";
  closeSums();
  if (!subject) {
    find("#result").hidden = true;
    return announce("");
  }
  announce("Searching…", "running");
  parameters.set("limit", parameters.get("limit") || String(pageSize()));
  /** @type {Result | undefined} */
  let latest;
  try {
    await loadLabels();
    signal.throwIfAborted();
    const result = await search(parameters, signal, (progress) => showResult((latest = progress), false, signal));
    showResult(result, true, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (latest?.best) showResult(cutOff(latest), true, signal);
    else find("#result").hidden = true;
    announce(`The search failed: ${/** @type {Error} */ (error).message.replaceAll("`", "")}.`, "bad");
    if (error instanceof KeyNeeded) throw error;
  }
}
