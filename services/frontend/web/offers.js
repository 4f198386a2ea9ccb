// One product's offers, as rows that open into their sums.
import { isZero } from "./decimal.js";
import { bar, button, element, fill, find, isWebUrl, linkOrText } from "./dom.js";
import { labelOf } from "./labels.js";
import { assumptionOf, sumOf } from "./sum.js";
import { age, amount, count, perMeasure, roughly, say } from "./wording.js";

/** @import { CostedOffer, Offer, Result } from "./api.js" */

/** The offers whose sums are open. They stay so while more retailers answer. @type {Set<string>} */
const opened = new Set();
export const closeSums = () => opened.clear();

/** @param {Offer} offer */
export const sellerOf = (offer) =>
  offer.seller ? `${offer.seller} via ${labelOf(offer.retailer)}` : labelOf(offer.retailer);

/** @param {Offer} offer @param {...import("./dom.js").Child} first */
export const tagsOf = (offer, ...first) =>
  element(
    "div.tags",
    ...first,
    (offer.condition !== "new" || offer.reason === "condition") && element("span.tag", `Condition: ${offer.condition}`),
    offer.pack_size > 1 && element("span.tag", `Pack of ${offer.pack_size}`),
    ...offer.caveats.map((caveat) => element("span.tag.warn", say(caveat))),
  );

/** @param {CostedOffer} offer */
function summaryOf({ order_quantity, price, tax, shipping, observed_at, url }) {
  const goods = order_quantity > 1 ? `${order_quantity.toLocaleString()} × ${roughly(price)}` : roughly(price);
  const delivery = shipping && (isZero(shipping.amount) ? ", free shipping" : ` + ${roughly(shipping)} shipping`);
  return `${goods}${tax ? " + tax" : ""}${delivery ?? ""} · seen ${age(observed_at)}${isWebUrl(url) ? "" : " · no link given"}`;
}

/**
 * A row with the offer's total, and a button that opens its sum.
 * @param {CostedOffer} offer
 * @param {Result} result
 * @param {...import("./dom.js").Child} description
 */
export function costedRow(offer, result, ...description) {
  const key = `${offer.retailer} ${offer.id}`;
  const toggle = button("button.plain", "", () => show(!opened.has(key)));
  toggle.dataset.key = key;
  const per = perMeasure(offer);
  const price = element("div.price", element("p.amount", amount(offer.total)), per && element("p.soft", per), toggle);
  const row = element("li.offer", ...description, price);
  /** @param {boolean} open */
  function show(open) {
    if (open) opened.add(key);
    else opened.delete(key);
    Object.assign(toggle, { textContent: open ? "Hide sum" : "Show sum", ariaExpanded: String(open) });
    row.querySelector(".working")?.remove();
    if (open) row.append(sumOf(offer, result));
  }
  show(opened.has(key));
  return row;
}

/** @param {Result} result whose offers are all of one product */
export function showOffers(result) {
  const { offers, best, offset, offer_count } = result;
  const dearest = Math.max(...offers.map((offer) => Number(offer.total.amount)));
  /** @param {CostedOffer} offer @param {number} place */
  function row(offer, place) {
    const assumption = assumptionOf(offer);
    const description = element(
      "div",
      element("strong", linkOrText(offer.url, sellerOf(offer))),
      offer.title !== best?.title && element("span", ` · ${offer.title}`),
      element("p.soft", summaryOf(offer)),
      assumption && element("p.soft", assumption),
      tagsOf(offer),
    );
    return costedRow(
      offer,
      result,
      description,
      bar(Number(offer.total.amount) / dearest, offset + place === 0 ? "good" : ""),
    );
  }
  fill(
    find("#offers"),
    best &&
      element(
        "section.card",
        element("div.heading", element("h2", best.title), element("span.soft", count(offer_count, "offer"))),
        element("ul", ...offers.map(row)),
      ),
  );
}
