// The line that says how far a search has come, and whether its answer is complete.
import { askAgain } from "./address.js";
import { button, element, fill, find } from "./dom.js";
import { labelOf } from "./labels.js";
import { count, duration, sentence } from "./wording.js";

/** @param {string} text @param {string} tone A warning or failure offers to ask again. */
export function announce(text, tone = "") {
  const mayPass = tone === "warn" || tone === "bad";
  fill(find("#status"), text && element("span", text), mayPass && button("button.quiet", "Ask again", askAgain));
  find("#status").className = tone;
}

/** @param {import("./api.js").Result} result @param {boolean} isFinal */
export function announceResult({ retailers, complete, detail, elapsed_ms }, isFinal) {
  const asked = count(retailers.length, "retailer");
  if (!isFinal) return announce(`Asking ${asked}…`, "running");
  const answered = `${retailers.filter(({ status }) => status === "ok").length} of ${asked} answered`;
  if (complete) return announce(`Complete: ${answered} in ${duration(elapsed_ms)}.`, "good");
  const missing = retailers
    .filter(({ status, partial }) => status !== "ok" || partial)
    .map(({ name }) => labelOf(name));
  const where = missing.length > 3 ? "the others" : missing.join(" or ");
  const parts = [
    `Incomplete: ${answered}.`,
    where && `There may be a lower price at ${where}.`,
    detail && sentence(detail),
  ];
  announce(parts.filter(Boolean).join(" "), "warn");
}
