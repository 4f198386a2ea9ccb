// A watch's prices over time: a stepped line for each retailer, and the target.
import { element, fill } from "./dom.js";
import { moment } from "./watch_parts.js";
import { valueAt } from "./watch_series.js";

/** @import { Line } from "./watch_series.js" */

const HEIGHT = 260;
const MARGIN = { left: 56, right: 10, top: 12, bottom: 24 };
const COLOURS = 8;
const KEY_STEPS = 40;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {string} text */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(text);
  return made;
}

/** Round amounts that enclose the range. @param {number} low @param {number} high */
function ticksFor(low, high) {
  const rough = Math.max(high - low, high / 20) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.max(Math.ceil(low / step) - 1, 0), Math.floor(high / step) + 1];
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {number} time @param {number} span */
const timeLabel = (time, span) =>
  new Date(time).toLocaleString(undefined, span < 86_400_000 ? { timeStyle: "short" } : { dateStyle: "medium" });

/**
 * Pointing at the chart, or the arrow keys, show the prices of that moment in its legend.
 * @param {Line[]} lines
 * @param {{from: number, to: number, lowest: number, highest: number}} bounds
 * @param {number | undefined} target
 * @param {(value: number) => string} price
 * @param {number} width
 */
export function chart(lines, { from: first, to, lowest, highest }, target, price, width) {
  const from = Math.min(first, to - 60_000);
  const ticks = ticksFor(Math.min(lowest, target ?? lowest), Math.max(highest, target ?? highest));
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = (/** @type {number} */ time) => left + ((time - from) / (to - from)) * (right - left);
  const y = (/** @type {number} */ value) =>
    bottom - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (bottom - top);

  const picture = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", tabindex: 0, "data-key": "chart" });
  picture.ariaLabel = `Prices from ${moment(from)} to ${moment(to)}. The arrow keys move through time.`;
  for (const tick of ticks) {
    const label = tick.toLocaleString(undefined, { maximumSignificantDigits: 6 });
    picture.append(shape("path", { class: "grid", d: `M${left} ${y(tick)}H${right}` }));
    picture.append(shape("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, label));
  }
  picture.append(shape("text", { x: left, y: HEIGHT - 5 }, timeLabel(from, to - from)));
  picture.append(shape("text", { x: right, y: HEIGHT - 5, "text-anchor": "end" }, timeLabel(to, to - from)));
  if (target) {
    picture.append(shape("path", { class: "target", d: `M${left} ${y(target)}H${right}` }));
    picture.append(shape("text", { x: left + 4, y: y(target) - 5 }, `Target ${price(target)}`));
  }
  for (const [index, { stretches }] of lines.entries()) {
    const steps = stretches.map(
      (each, i) => `${each.from === stretches[i - 1]?.to ? "V" : `M${x(each.from)} `}${y(each.value)}H${x(each.to)}`,
    );
    picture.append(shape("path", { class: `line colour-${index % COLOURS}`, d: steps.join("") }));
  }
  const cursor = picture.appendChild(shape("path", { class: "cursor" }));
  const legend = Object.assign(element("figcaption"), { ariaLive: "polite" });

  let shown = to;
  function show(/** @type {number} */ time) {
    shown = Math.min(Math.max(time, from), to);
    cursor.setAttribute("d", shown < to ? `M${x(shown)} ${top}V${bottom}` : "");
    const entries = lines.map((line, index) => {
      const value = valueAt(line, shown);
      return element(`span.key.colour-${index % COLOURS}`, `${line.name} ${value ? price(value) : "no price"}`);
    });
    fill(legend, element("span.soft", moment(shown)), ...entries);
  }
  show(to);
  picture.onpointermove = picture.onpointerdown = ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    show(from + ((((clientX - box.left) * width) / box.width - left) / (right - left)) * (to - from));
  };
  picture.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -KEY_STEPS, End: KEY_STEPS }[event.key];
    if (!steps) return;
    event.preventDefault();
    show(shown + (steps * (to - from)) / KEY_STEPS);
  };
  return element("figure.chart", picture, legend);
}
