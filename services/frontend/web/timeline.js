import { bar, element, fill, find } from "./dom.js";
import { labelOf } from "./labels.js";
import { age, duration, say } from "./wording.js";

/** @import { Report, Result } from "./api.js" */

/** @type {Record<string, string>} */
const TONES = { ok: "good", pending: "running", error: "bad", blocked: "bad" };

// Younger prices need no remark.
const OLD_S = 3600;

/** @param {Report} report @param {Result} result */
function row({ name, status, detail, elapsed_ms, age_s, truncated, partial }, result) {
  const tone = partial ? "warn" : (TONES[status] ?? "warn");
  const elapsed = elapsed_ms ?? result.elapsed_ms;
  const progress = bar(elapsed / result.deadline_ms, tone);
  progress.style.setProperty("--left", `${result.deadline_ms - elapsed}ms`);
  const notes = [
    detail,
    (age_s ?? 0) >= OLD_S && `prices from ${age(new Date(Date.now() - Number(age_s) * 1000).toISOString())}`,
    partial ? "answered only in part" : truncated && "has more offers than it sent",
  ].filter(Boolean);
  return element(
    "li",
    element("span", labelOf(name)),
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
