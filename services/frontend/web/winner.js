import { element, fill, find, isWebUrl, linkOrText } from "./dom.js";
import { sellerOf, tagsOf } from "./offers.js";
import { age, amount } from "./wording.js";

/** @import { CostedOffer, Result } from "./api.js" */

/** @param {CostedOffer} best */
function sumOf({ order_quantity, pack_size, price, goods, tax, shipping, rate, total, unit_price }) {
  const line = (/** @type {string} */ label, /** @type {string} */ value, kind = "div") =>
    element(kind, element("dt", label), element("dd", value));
  const isAdjusted = Math.abs(order_quantity * Number(price.amount) - Number(goods.amount)) > 1e-7;
  return element(
    "dl.sum",
    line(
      `${order_quantity.toLocaleString()} × ${amount(price)}${isAdjusted ? ", with discount and fees" : ""}`,
      amount(goods),
    ),
    tax && line("Tax", amount(tax)),
    line("Shipping", shipping ? amount(shipping) : "not stated"),
    rate &&
      line(
        `${price.currency} to ${total.currency}`,
        `× ${Number(rate.value).toLocaleString(undefined, { maximumSignificantDigits: 5 })}`,
      ),
    line("Total", amount(total), "div.due"),
    order_quantity * pack_size > 1 && line("Per unit", amount(unit_price)),
  );
}

/** @param {Result} result @returns {[string, string]} */
function whyNone({ retailers, other_count }) {
  if (retailers.length === 0) return ["No retailers yet", "Add one to the configuration, or start a worker."];
  if (retailers.some(({ status }) => status === "pending"))
    return ["Looking for offers…", "They appear here as retailers answer."];
  if (retailers.every(({ status }) => status !== "ok"))
    return ["No retailer answered", "Try a longer deadline, or see the Retailers view."];
  if (other_count > 0)
    return ["No offer qualifies", "The offers set aside below say why. Try another condition, quantity or wording."];
  return ["Nothing found", "Check the spelling, use fewer words, or try the model number or barcode."];
}

/** @param {Result} result @param {boolean} isFinal */
export function showWinner(result, isFinal) {
  const { best } = result;
  if (!best) {
    const [heading, advice] = whyNone(result);
    fill(find("#winner"), element("div.empty", element("h2", heading), element("p.soft", advice)));
    return;
  }
  const certain = best.shipping ? "Lowest delivered price" : "Lowest price before shipping";
  const claim = !isFinal ? "Lowest so far" : result.complete ? certain : "Lowest of those that answered";
  fill(
    find("#winner"),
    element(
      "div",
      isWebUrl(best.image) &&
        Object.assign(new Image(), {
          src: best.image,
          alt: "",
          onerror: (/** @type {Event} */ { target }) => /** @type {Element} */ (target).remove(),
        }),
      element("p.eyebrow", claim),
      element("p.total", amount(best.total)),
      element("h2", best.title),
      element("p.soft", `${sellerOf(best)} · price seen ${age(best.observed_at)}`),
      tagsOf(best),
      isWebUrl(best.url) && linkOrText(best.url, `View at ${best.retailer}`, "a.buy"),
    ),
    sumOf(best),
  );
}
