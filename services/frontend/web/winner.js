// The best offer, with what is and is not claimed of it.
import { element, fill, find, isWebUrl, linkOrText, picture } from "./dom.js";
import { labelOf } from "./labels.js";
import { whyNoWinner } from "./no_winner.js";
import { sellerOf, tagsOf } from "./offers.js";
import { sumOf } from "./sum.js";
import { watchLink } from "./watch_form.js";
import { age, amount, count, countryName, perMeasure, UNITS } from "./wording.js";

/** @import { CostedOffer, Result } from "./api.js" */

/** @param {CostedOffer} best @param {Result} result @param {boolean} isFinal */
function claimOf(best, result, isFinal) {
  if (!isFinal) return "Lowest so far";
  const unit = result.sort === "measure_price" && best.measure?.unit === result.measure && best.measure?.unit;
  const claim = unit ? `Best value per ${UNITS[unit]}` : result.one_product ? "Lowest" : "Cheapest";
  if (!result.one_product) return `${claim} of ${count(result.product_count, "different product")}`;
  if (!result.complete) return `${claim} of those that answered`;
  if (unit) return claim;
  return best.shipping ? "Lowest delivered price" : "Lowest price before shipping";
}

/** Whom the totals are for. @param {Result} result */
function basisOf({ country, country_guessed, prices }) {
  const tax = prices === "net" ? "without tax" : "with tax";
  if (!country) return `Totals are ${tax}, for no particular country.`;
  const guess = country_guessed ? " That country is a guess; choose yours above." : "";
  return `Totals are for delivery to ${countryName(country)}, ${tax}.${guess}`;
}

/** @param {Result} result @param {boolean} isFinal */
export function showWinner(result, isFinal) {
  const { best } = result;
  if (!best) {
    fill(find("#winner"), ...whyNoWinner(result));
    return;
  }
  const per = perMeasure(best);
  fill(
    find("#winner"),
    element(
      "div",
      picture(best.image),
      element("p.eyebrow", claimOf(best, result, isFinal)),
      element("p.total", amount(best.total)),
      per && element("p.per", per),
      element("h2", best.title),
      element("p.soft", `${sellerOf(best)} · price seen ${age(best.observed_at)}`),
      element("p.soft", basisOf(result)),
      !isWebUrl(best.url) && element("p.soft", `${labelOf(best.retailer)} gives no link to this offer.`),
      tagsOf(best),
      element(
        "div.actions",
        isWebUrl(best.url) && linkOrText(best.url, `View at ${labelOf(best.retailer)}`, "a.buy"),
        isFinal && watchLink(best),
      ),
    ),
    sumOf(best, result),
  );
}
