// Turns a watch's points into the stretches of time that a chart draws, and into its figures.

/** @import { Point } from "./watch_api.js" */
/** @typedef {{from: number, to: number, value: number}} Stretch Times are in milliseconds. */
/** @typedef {{name: string, stretches: Stretch[]}} Line */

/** @param {Point} point */
export const sourceOf = ({ retailer, url }) => url?.replace(/^https?:\/\/(www\.)?/, "") ?? retailer;

/** @param {Point} point */
const valueOf = ({ total, assumed }) => Number(total?.amount) + Number(assumed?.amount ?? 0);

/**
 * A price holds until its source's next point. Where that is not a price, the line has a gap.
 * @param {Point[]} points oldest first
 * @param {number} start
 * @param {number} end the last check, after which nothing is known
 * @returns {Line[]}
 */
export function linesOf(points, start, end) {
  const names = [...new Set(points.map(sourceOf))].sort();
  const lines = names.map((name) => {
    const own = points.filter((point) => sourceOf(point) === name);
    const times = [...own.map((point) => Date.parse(point.observed_at)), end];
    const stretches = own.flatMap((point, i) =>
      point.state === "priced" && times[i + 1] >= start
        ? [{ from: Math.max(times[i], start), to: times[i + 1], value: valueOf(point) }]
        : [],
    );
    return { name, stretches };
  });
  return lines.filter(({ stretches }) => stretches.length > 0);
}

/** @param {Line} line @param {number} time */
export const valueAt = ({ stretches }, time) =>
  stretches.filter(({ from, to }) => from <= time && time <= to).at(-1)?.value;

/** The usual price is the median of the best price over time. Null without a price. @param {Line[]} lines */
export function figuresOf(lines) {
  const all = lines.flatMap(({ stretches }) => stretches);
  if (all.length === 0) return null;
  const extreme = (/** @type {typeof Math.min} */ pick, /** @type {keyof Stretch} */ key) =>
    all.reduce((found, each) => pick(found, each[key]), all[0][key]);
  const [from, to] = [extreme(Math.min, "from"), extreme(Math.max, "to")];
  const [lowest, highest] = [extreme(Math.min, "value"), extreme(Math.max, "value")];
  const moments = 201;
  const bests = Array.from({ length: moments }, (_, i) => from + ((to - from) * i) / (moments - 1))
    .map((time) => Math.min(...lines.map((line) => valueAt(line, time) ?? Infinity)))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  return { from, to, lowest, highest, usual: bests[bests.length >> 1] };
}
