import { bar, element, fill, find } from "./dom.js";
import { duration, say } from "./wording.js";

/** @import { Report, Result } from "./api.js" */

/** @type {Record<string, string>} */
const TONES = { ok: "good", pending: "running", error: "bad", blocked: "bad" };

/** @param {Report} report @param {Result} result */
function row({ name, status, detail, elapsed_ms, age_s, truncated }, result) {
  const tone = TONES[status] ?? "warn";
  const elapsed = elapsed_ms ?? result.elapsed_ms;
  const progress = bar(elapsed / result.deadline_ms, tone);
  progress.style.setProperty("--left", `${result.deadline_ms - elapsed}ms`);
  const notes = [detail, age_s && `cached ${age_s} s ago`, truncated && "has more offers than it sent"].filter(Boolean);
  return element(
    "li",
    element("span", name),
    element(`span.tag.${tone}`, status === "ok" ? duration(elapsed) : say(status)),
    progress,
    notes.length > 0 && element("p.soft", notes.join("; ")),
  );
}

/** @param {Result} result */
export function showTimeline(result) {
  fill(
    find("#timeline"),
    element(
      "div.heading",
      element("h2", "Retailers"),
      element("span.soft", `Deadline ${duration(result.deadline_ms)}`),
    ),
    element("ul", ...result.retailers.map((report) => row(report, result))),
  );
}
