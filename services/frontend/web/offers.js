import { bar, element, fill, find, linkOrText } from "./dom.js";
import { age, amount, count, say } from "./wording.js";

/** @import { CostedOffer, Offer, Result } from "./api.js" */

/** @param {Offer} offer */
export const sellerOf = (offer) => (offer.seller ? `${offer.seller} via ${offer.retailer}` : offer.retailer);

/** @param {Offer} offer */
export const tagsOf = (offer) =>
  element(
    "div.tags",
    offer.condition !== "new" && element("span.tag", `Condition: ${offer.condition}`),
    offer.pack_size > 1 && element("span.tag", `Pack of ${offer.pack_size}`),
    ...offer.caveats.map((caveat) => element("span.tag.warn", say(caveat))),
  );

/** @param {CostedOffer} offer */
function partsOf({ order_quantity, price, tax, shipping }) {
  const goods = order_quantity > 1 ? `${order_quantity.toLocaleString()} × ${amount(price)}` : amount(price);
  const delivery = shipping && (Number(shipping.amount) === 0 ? ", free shipping" : ` + ${amount(shipping)} shipping`);
  return `${goods}${tax ? " + tax" : ""}${delivery ?? ""}`;
}

/** @param {CostedOffer[]} offers of one product, cheapest first @param {CostedOffer} best @param {number} dearest */
function productCard(offers, best, dearest) {
  const [first, last] = [offers[0], offers[offers.length - 1]];
  const spread = offers.length > 1 ? `, ${amount(first.total)} to ${amount(last.total)}` : "";
  const row = (/** @type {CostedOffer} */ offer) =>
    element(
      "li.offer",
      element(
        "div",
        element("strong", linkOrText(offer.url, sellerOf(offer))),
        offer.title !== first.title && element("span", ` · ${offer.title}`),
        element("p.soft", `${partsOf(offer)} · seen ${age(offer.observed_at)}`),
        tagsOf(offer),
      ),
      bar(Number(offer.total.amount) / dearest, offer === best ? "good" : ""),
      element("span.amount", amount(offer.total)),
    );
  return element(
    "section.card",
    element("div.heading", element("h2", first.title), element("span.soft", count(offers.length, "offer") + spread)),
    element("ul", ...offers.map(row)),
  );
}

/** @param {Result} result */
export function showOffers({ offers, offer_count }) {
  const products = [...new Set(offers.map((offer) => offer.product))];
  const dearest = Number(offers.at(-1)?.total.amount);
  fill(
    find("#offers"),
    ...products.map((product) =>
      productCard(
        offers.filter((offer) => offer.product === product),
        offers[0],
        dearest,
      ),
    ),
    offer_count > offers.length &&
      element("p.soft", `The cheapest ${offers.length} of ${count(offer_count, "offer")} are shown.`),
  );
}

/** @param {Result} result */
export function showOthers({ others, other_count }) {
  const row = (/** @type {Offer} */ offer) =>
    element(
      "li.offer",
      element(
        "div",
        linkOrText(offer.url, offer.title),
        element("p.soft", `${sellerOf(offer)} `, element("span.tag", say(offer.reason ?? "other"))),
      ),
      offer.price && element("span.amount", amount(offer.price)),
    );
  find("#others").hidden = others.length === 0;
  fill(find("#others summary"), `${count(other_count, "offer")} set aside`);
  fill(
    find("#others ul"),
    ...others.map(row),
    other_count > others.length && element("li.soft", `and ${other_count - others.length} more`),
  );
}
