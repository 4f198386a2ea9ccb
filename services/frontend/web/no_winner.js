// Why a search has no winner, and what to try next.
import { askAgain, change, currentSearch, FILTERS } from "./address.js";
import { button, element } from "./dom.js";
import { otherRow } from "./others.js";
import { amount, count, countryName, roughly, say, sentence } from "./wording.js";

/** @import { Offer, Result } from "./api.js" */
/** @typedef {{heading: string, advice: string, steps?: (HTMLElement | false | undefined)[]}} Cause */

const UNCERTAIN_SHOWN = 6;

/** @param {string} text @param {Record<string, string>} changes */
const step = (text, changes) => button("button.quiet", text, () => change(changes));

/** Whether the text has the form of a barcode, and a last digit that does not fit the others. @param {string} text */
function isMistypedBarcode(text) {
  const digits = text.replace(/[ -]/g, "");
  if (!/^(\d{8}|\d{12,14})$/.test(digits)) return false;
  return [...digits].reverse().reduce((sum, digit, i) => sum + Number(digit) * (i % 2 ? 3 : 1), 0) % 10 !== 0;
}

/** @param {Result} result @returns {Cause | undefined} */
function retailersCause({ retailers, deadline_ms }) {
  if (retailers.length === 0)
    return { heading: "No retailers yet", advice: "Add one to the configuration, or start a worker." };
  if (retailers.some(({ status }) => status === "pending"))
    return { heading: "Looking for offers…", advice: "They appear here as retailers answer." };
  if (retailers.some(({ status }) => status === "ok")) return;
  if (retailers.every(({ status }) => status === "timeout")) {
    const steps = [step("Wait twice as long", { deadline_ms: String(2 * deadline_ms) })];
    return { heading: "No retailer answered in time", advice: "A longer deadline may help.", steps };
  }
  const states = [...new Set(retailers.map(({ status }) => say(status).toLowerCase()))].join(", ");
  return {
    heading: "No retailer is working",
    advice: `None could be searched (${states}), so other words will not help.`,
    steps: [
      button("button.quiet", "Try again", askAgain),
      button("button.quiet", "See the retailers", () => (location.hash = "#retailers")),
    ],
  };
}

/** @param {Offer | undefined} offer */
function fromPrice(offer) {
  const price = offer?.total ? amount(offer.total) : offer?.price && roughly(offer.price);
  return price ? `, from ${price}` : "";
}

/**
 * For each reason that sets the right product aside: the cause, given the offers in hand that have the reason.
 * @type {Record<string, (offers: Offer[], result: Result) => Cause>}
 */
const CAUSES = {
  no_exchange_rate: (offers, { currency, detail }) => ({
    heading: `No exchange rate to ${currency}`,
    advice: detail ? sentence(detail) : "The offers are in another currency, and the server has no rate for it.",
    steps: [...new Set(offers.flatMap(({ price }) => price?.currency ?? []))].map((own) =>
      step(`Show prices in ${own}`, { currency: own }),
    ),
  }),
  condition(offers, result) {
    const conditions = [...new Set(offers.map(({ condition }) => condition))];
    const isKnown = conditions.length > 0 && !conditions.includes("unknown");
    const wanted = isKnown && conditions.length === 1 ? conditions[0] : "any";
    return {
      heading: `Only ${isKnown ? `${conditions.join(" or ")} ones` : "in another condition"}${fromPrice(offers[0])}`,
      advice: `No ${result.condition} one is on offer.`,
      steps: [step(wanted === "any" ? "Show any condition" : `Show ${wanted} ones`, { condition: wanted })],
    };
  },
  insufficient_stock(offers, { quantity }) {
    const most = Math.max(0, ...offers.map(({ stock = 0 }) => stock));
    return {
      heading: `No shop can supply ${quantity.toLocaleString()}`,
      advice: "Ask for fewer, and buy the rest elsewhere.",
      steps: [most > 0 && most < quantity && step(`Ask for ${most.toLocaleString()}`, { quantity: String(most) })],
    };
  },
  not_delivered: (_, { country }) => ({
    heading: `Not delivered${country ? ` to ${countryName(country)}` : ""}`,
    advice: "The shops that have it do not ship there. Choose another country.",
  }),
  below_minimum_order: () => ({ heading: "Below the minimum order", advice: "Ask for a larger quantity." }),
  caveat: () => ({
    heading: "Every offer has an excluded caveat",
    advice: "The search, or the server's settings, set such offers aside.",
    // An empty parameter would be dropped, and the server's own list would apply.
    steps: [step("Allow all caveats", { exclude_caveats: "," })],
  }),
  suspect_price: (offers) => ({
    heading: `Only prices too low to believe${fromPrice(offers[0])}`,
    advice: "Check them at the shop. They are among the offers set aside below.",
  }),
  not_yet_available: () => ({ heading: "Not yet available", advice: "It can only be ordered ahead; see below." }),
  out_of_stock: () => ({ heading: "Sold out", advice: "Every shop that lists it is out of stock. Try again later." }),
};

/** @param {Result} result @returns {Cause | undefined} */
function offersCause(result) {
  const reason = Object.keys(CAUSES).find((each) => result.reasons[each] > 0);
  if (!reason) return;
  return CAUSES[reason](
    result.others.filter((offer) => offer.reason === reason),
    result,
  );
}

/** @param {Result} result @returns {Cause} */
function searchCause({ complete, other_count }) {
  const search = currentSearch();
  if (isMistypedBarcode(search.get("q") ?? "")) {
    const advice = "Its check digit does not fit the other digits. Compare it with the package, or search by name.";
    return { heading: "This barcode is mistyped", advice };
  }
  const isNamed = ["q", "gtin", "mpn", "url"].some((name) => search.get(name));
  const limits = [...FILTERS, "retailers"].filter((name) => search.get(name) && (isNamed || name !== "category"));
  if (limits.length > 0) {
    const steps = [step("Remove the filters", Object.fromEntries(limits.map((name) => [name, ""])))];
    return { heading: "Nothing found with these filters", advice: "There may be offers without them.", steps };
  }
  const loosened = { exact: "", gtin: "", mpn: "", brand: "", contents: "" };
  return {
    heading: complete ? "Nothing found" : "Nothing found at the retailers that answered",
    advice:
      (other_count > 0 ? "The offers set aside below are other things. " : "") +
      "Check the spelling, use fewer words, or try the model number or barcode.",
    steps: [search.has("exact") && search.has("q") && step("Search by these words", loosened)],
  };
}

/** @param {Cause} cause @param {import("./dom.js").Child} more */
const explain = ({ heading, advice, steps = [] }, more = null) =>
  element("div.empty", element("h2", heading), element("p.soft", advice), element("div.actions", ...steps), more);

/** @param {Result} result */
function uncertainMatches(result) {
  const all = result.reasons.uncertain_match;
  const offers = result.others.filter(({ reason }) => reason === "uncertain_match").slice(0, UNCERTAIN_SHOWN);
  const rest = all > offers.length ? " The others are among those set aside below." : "";
  return explain(
    {
      heading: "No sure match",
      advice: `${count(all, "offer")} may be what you want, so none is named cheapest.${rest}`,
    },
    element("ul", ...offers.map((offer) => otherRow(offer, result))),
  );
}

/** @param {Result} result */
export function whyNoWinner(result) {
  const ofRetailers = retailersCause(result);
  if (ofRetailers) return [explain(ofRetailers)];
  const ofOffers = offersCause(result);
  if (result.reasons.uncertain_match > 0) return [ofOffers && explain(ofOffers), uncertainMatches(result)];
  return [explain(ofOffers ?? searchCause(result))];
}
