// One watch: its figures and chart, what can be done to it, its alerts and its points.
import { button, element, fill, linkOrText } from "./dom.js";
import { downloadHistory, read, send } from "./watch_api.js";
import { chart } from "./watch_chart.js";
import { action, alertList, keepDrawing, link, moment, standing, whenChanged } from "./watch_parts.js";
import { figuresOf, linesOf, sourceOf } from "./watch_series.js";
import { amount, roughly, say } from "./wording.js";

/** @import { Alert, Point, Watch } from "./watch_api.js" */

const RANGES = new Map([
  ["Day", 1],
  ["Week", 7],
  ["Month", 30],
  ["Year", 365],
  ["All", Infinity],
]);
const SAMPLES = 300;
const POINTS_AT_FIRST = 10;
const CARD_PADDING = 34;

/** @param {string} term @param {...import("./dom.js").Child} details */
const figure = (term, ...details) => element("div", element("dt.soft", term), element("dd", ...details));

/** @param {Watch} watch @param {Point[]} points @param {number} start @param {number} width */
function prices({ best, currency, checked_at, alert }, points, start, width) {
  const end = Math.max(Date.parse(checked_at ?? "") || 0, Date.parse(points.at(-1)?.observed_at ?? "") || 0);
  const lines = linesOf(points, start, end);
  const figures = figuresOf(lines);
  if (!figures || !currency)
    return [element("p.soft", checked_at ? "No price was seen in this time." : "The first check is due.")];
  const price = (/** @type {number} */ value) => roughly({ amount: String(value), currency });
  return [
    element(
      "dl.figures",
      figure(
        "Now",
        best ? amount(best.total) : "No price",
        best?.shipping === null && element("span.soft", " + shipping"),
      ),
      figure("Lowest", price(figures.lowest)),
      figure("Usual", price(figures.usual)),
    ),
    chart(lines, { ...figures, to: end }, Number(alert.below) || undefined, price, width),
    points.some((point) => point.assumed) &&
      element("p.soft", "The chart adds an estimate where shipping or tax is not stated."),
  ];
}

class WatchDetail {
  range = "All";
  pointsShown = POINTS_AT_FIRST;
  /** @type {{watch: Watch, points: Point[], alerts: Alert[]}} */
  data = /** @type {never} */ (undefined);
  drawIfChanged = whenChanged(() => this.draw());

  /** @param {HTMLElement} view @param {string} id @param {AbortSignal} signal */
  constructor(view, id, signal) {
    this.view = view;
    this.id = encodeURIComponent(id);
    this.path = `watches/${this.id}`;
    this.signal = signal;
  }

  get start() {
    return Math.max(Date.now() - Number(RANGES.get(this.range)) * 86_400_000, 0);
  }

  async load() {
    const since = `${new Date(this.start).toISOString().slice(0, 19)}Z`;
    const [watch, { points }, { alerts }] = await Promise.all([
      read(this.path, this.signal),
      read(`${this.path}/history?samples=${SAMPLES}&since=${since}`, this.signal),
      read(`alerts?watch_id=${this.id}&limit=10`, this.signal),
    ]);
    this.signal.throwIfAborted();
    this.data = { watch, points, alerts };
    this.drawIfChanged([this.data, this.range]);
  }

  /** @param {Partial<Watch>} changes */
  change = (changes) => send("PATCH", this.path, changes).then(() => this.load());

  /** @param {string} retailer @param {string} id @param {string} label */
  rejection(retailer, id, label) {
    const { reject } = this.data.watch;
    if (reject.some((each) => each.retailer === retailer && each.id === id)) return null;
    return action("Wrong offer", () => this.change({ reject: [...reject, { retailer, id }] }), label);
  }

  async remove() {
    if (!confirm(`Remove “${this.data.watch.name}” and its history?`)) return;
    await send("DELETE", this.path);
    location.replace("#watches");
  }

  heading() {
    const { watch } = this.data;
    const { best } = watch;
    const pause = action(watch.paused ? "Resume" : "Pause", () => this.change({ paused: !watch.paused }));
    pause.dataset.key = "pause";
    return element(
      "section.card.stack",
      element("h1", watch.name),
      standing(watch),
      best && element("p", linkOrText(best.url, best.title), ` at ${best.retailer}`),
      watch.problem && element("p.bad.notice", watch.problem),
      element(
        "div.buttons",
        action("Check now", () => send("POST", `${this.path}/check`).then(() => this.load())),
        link("a.button", `#${this.path}/edit`, "Edit"),
        pause,
        best && this.rejection(best.retailer, best.id, "Wrong offer: the present best"),
        action("Export", () => downloadHistory(watch)),
        action("Remove", () => this.remove()),
      ),
      watch.next_check_at && element("p.soft", `The next check is due at ${moment(watch.next_check_at)}.`),
    );
  }

  ranges() {
    const choice = (/** @type {string} */ name) =>
      Object.assign(
        action(name, () => ((this.range = name), this.load())),
        { ariaPressed: String(name === this.range) },
      );
    return element("div.buttons", ...[...RANGES.keys()].map(choice));
  }

  /** @param {Point} point */
  pointRow(point) {
    const what = `${sourceOf(point)}: ${point.total ? amount(point.total) : say(point.state)}`;
    const named = `${what}, ${moment(point.observed_at)}`;
    const remove = () => send("DELETE", `${this.path}/history/${point.id}`).then(() => this.load());
    return element(
      "li.row",
      element(
        "div",
        what,
        point.total && point.state !== "priced" && element("span.tag.warn", say(point.state)),
        element("p.soft", moment(point.observed_at)),
      ),
      element(
        "div.buttons",
        point.total && point.offer_id && this.rejection(point.retailer, point.offer_id, `Wrong offer: ${named}`),
        action("Remove point", remove, `Remove point: ${named}`),
      ),
    );
  }

  pointList() {
    const { points } = this.data;
    const showMore = () => ((this.pointsShown *= 5), this.draw());
    return element(
      "section.card",
      element("h2", "Points of the chart"),
      element("ul.rows", ...points.slice(-this.pointsShown).reverse().map(this.pointRow, this)),
      points.length > this.pointsShown && button("button.quiet", "Show earlier points", showMore),
    );
  }

  rejectedList() {
    const { reject } = this.data.watch;
    const row = (/** @type {Watch["reject"][0]} */ offer) => {
      const named = `${offer.retailer}: ${offer.id}`;
      const undo = () => this.change({ reject: reject.filter((each) => each !== offer) });
      return element("li.row", named, action("Count it again", undo, `Count it again: ${named}`));
    };
    return (
      reject.length > 0 &&
      element("section.card", element("h2", "Rejected offers"), element("ul.rows", ...reject.map(row)))
    );
  }

  draw() {
    const { watch, points, alerts } = this.data;
    fill(
      this.view,
      this.heading(),
      element(
        "section.card.stack",
        ...prices(watch, points, this.start, this.view.clientWidth - CARD_PADDING),
        this.ranges(),
      ),
      element("div.beside", alertList(alerts), points.length > 0 && this.pointList()),
      this.rejectedList(),
    );
  }
}

/** @param {HTMLElement} view @param {string} id @param {AbortSignal} signal */
export function showWatch(view, id, signal) {
  const detail = new WatchDetail(view, id, signal);
  return keepDrawing(() => detail.load(), signal);
}
