// A card for each product that a vague search finds. A card's link asks for just that product.
import { currentSearch, go, productSearch, subjectOf } from "./address.js";
import { element, fill, find, picture } from "./dom.js";
import { amount, contents, count, perMeasure, roughly, UNITS } from "./wording.js";

/** @import { Product, Result } from "./api.js" */

/** Chooses a product, so that its page can lead back here. @param {Record<string, string>} handle */
export function choose(handle) {
  go(productSearch(handle), { cameFrom: subjectOf(currentSearch()) ?? "" });
  scrollTo(0, 0);
}

/** @param {Product} product @param {Result} result */
function card(product, result) {
  const { title, brand, image, measure, measure_price, offer_count, lowest } = product;
  const total = `${offer_count > 1 ? "from " : ""}${amount(lowest)}`;
  const per = perMeasure(product);
  const prices =
    measure && measure_price && result.sort === "measure_price"
      ? [
          element("span.amount", roughly(measure_price), element("small", ` per ${UNITS[measure.unit]}`)),
          element("span.soft", total),
        ]
      : [
          element("span.amount", offer_count > 1 && element("small", "from "), amount(lowest)),
          per && element("span.soft", per),
        ];
  const link = element(
    "a.product.card",
    picture(image),
    element("h3", title),
    element("p.soft", [brand, measure && contents(measure), count(offer_count, "offer")].filter(Boolean).join(" · ")),
    element("p.prices", ...prices),
  );
  link.setAttribute("href", `?${productSearch(product.search)}`);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(product.search);
  });
  return element("li", link);
}

/** @param {Result} result */
export function showProducts(result) {
  fill(
    find("#offers"),
    element(
      "div.heading",
      element("h2", count(result.product_count, "product")),
      element("span.soft", "Choose one to compare its shops."),
    ),
    element("ul.products", ...result.products.map((product) => card(product, result))),
  );
}
