// What the list of watches and a single watch both show.
import { button, element, fill, find } from "./dom.js";
import { age, amount, sentence } from "./wording.js";

/** @import { Alert, Watch } from "./watch_api.js" */

const REFRESH_MS = 5000;

/** @param {string} kind @param {string} href @param {string} text */
export const link = (kind, href, text) => Object.assign(element(kind, text), { href });

/** @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {unknown} error */
export const showFailure = (error) => fill(find("#failure"), sentence(/** @type {Error} */ (error).message));

/**
 * A button for work that takes time or may fail. It stays focusable while it is busy.
 * @param {string} text
 * @param {() => Promise<unknown>} work
 * @param {string} label what a screen reader says, where many buttons have the same text
 */
export function action(text, work, label = "") {
  const made = button("button.quiet", text, async () => {
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    fill(find("#failure"));
    await work().catch((error) => showFailure(error).scrollIntoView({ block: "nearest" }));
    made.ariaBusy = null;
  });
  if (label) made.ariaLabel = made.dataset.key = label;
  return made;
}

/**
 * Draws now, and again every few seconds while the page is seen. Only the first failure is thrown.
 * @param {() => Promise<void>} draw
 * @param {AbortSignal} signal
 */
export async function keepDrawing(draw, signal) {
  await draw();
  let hasFailed = false;
  const later = () => setTimeout(again, REFRESH_MS);
  async function again() {
    if (signal.aborted) return;
    try {
      if (!document.hidden) await draw();
      if (hasFailed) fill(find("#failure"));
      hasFailed = false;
    } catch (error) {
      if (!signal.aborted) showFailure(error);
      hasFailed = true;
    }
    later();
  }
  later();
}

/** Drawing the same again would take away the reader's selection and place. @param {() => void} draw */
export function whenChanged(draw) {
  let drawn = "";
  return (/** @type {unknown} */ data) => {
    const text = JSON.stringify([data, Math.floor(Date.now() / 60_000), innerWidth]);
    if (text !== drawn) draw();
    drawn = text;
  };
}

/** The total that the alert rules test. @param {import("./api.js").CostedOffer} offer */
export const comparedTotal = ({ total, assumed_shipping, assumed_tax }) =>
  Number(total.amount) + Number(assumed_shipping?.amount ?? 0) + Number(assumed_tax?.amount ?? 0);

/** @param {Watch} watch */
export function standing({ alert: { below }, best, currency, paused, problem, checked_at }) {
  const isMet = below && best && comparedTotal(best) < Number(below);
  const target = below && (currency ? amount({ amount: below, currency }) : below);
  return element(
    "p.tags",
    target && element(isMet ? "span.tag.good" : "span.tag", `${isMet ? "Under the target of" : "Target"} ${target}`),
    paused && element("span.tag.warn", "Paused"),
    problem && element("span.tag.bad", "Not all could be read"),
    element("span.soft", checked_at ? `Checked ${age(checked_at)}` : "Not checked yet"),
  );
}

/** @param {Alert[]} alerts */
export function alertList(alerts) {
  const tones = new Map([
    ["delivered", "good"],
    ["failed", "bad"],
  ]);
  const item = (/** @type {Alert} */ { title, message, created_at, deliveries }) =>
    element(
      "li",
      element("strong", title),
      element("p.soft.lines", message),
      element(
        "p.tags",
        element("span.soft", moment(created_at)),
        ...deliveries.map(({ channel, state, error }) =>
          element(
            `span.tag.${tones.get(state) ?? (error ? "bad" : "")}`,
            `${channel}: ${state === "pending" && error ? "will be tried again" : state}${error ? ` (${error})` : ""}`,
          ),
        ),
      ),
    );
  return element(
    "section.card",
    element("h2", "Alerts"),
    alerts.length > 0 ? element("ul.rows", ...alerts.map(item)) : element("p.soft", "There has been none."),
  );
}
