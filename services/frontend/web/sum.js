// How an offer's total comes about, in lines that add up exactly as they are shown.
import { add, decimalsOf, isZero, multiply, negate, round } from "./decimal.js";
import { element } from "./dom.js";
import { amount, count, decimal, roughly } from "./wording.js";

/** @import { CostedOffer, Money, Result } from "./api.js" */

const RATE_DECIMALS_MIN = 4;

/** @param {string} label @param {string} value */
const line = (label, value, kind = "div") => element(kind, element("dt", label), element("dd", value));

/** @param {string} currency */
const digitsOf = (currency) =>
  new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits ?? 2;

/** The parts in the offer's own currency, each rounded to that currency's digits. @param {CostedOffer} offer */
function partsOf({ order_quantity, price, discount, order_fee, tax, tax_percent, shipping, rate, total }) {
  const digits = rate ? digitsOf(price.currency) : decimalsOf(total.amount);
  /** @type {[string, string | undefined][]} */
  const parts = [
    [`${order_quantity.toLocaleString()} × ${amount(price)}`, multiply(String(order_quantity), price.amount)],
    ["Discount", discount && negate(discount.amount)],
    ["Order fee", order_fee?.amount],
    [tax_percent ? `Tax, ${decimal(tax_percent)}%` : "Tax", tax?.amount],
    ["Shipping", shipping?.amount],
  ];
  return parts.flatMap(([label, exact]) => (exact ? [{ label, value: round(exact, digits) }] : []));
}

/** The rate with no more decimals than the line needs to add up. @param {string} rate @param {string} subtotal @param {string} converted */
function shortened(rate, subtotal, converted) {
  for (let decimals = RATE_DECIMALS_MIN; decimals < decimalsOf(rate); decimals++) {
    const short = round(rate, decimals);
    if (!isZero(short) && round(multiply(subtotal, short), decimalsOf(converted)) === converted) return short;
  }
  return rate;
}

/** @param {CostedOffer} offer @param {Result} result */
function linesOf(offer, result) {
  const { price, rate, total } = offer;
  const listed = (/** @type {string} */ value) => amount({ amount: value, currency: price.currency });
  const due = (/** @type {string} */ value) => amount({ amount: value, currency: total.currency });
  const parts = partsOf(offer);
  const subtotal = add(...parts.map(({ value }) => value));
  const converted = rate ? round(multiply(subtotal, rate.value), decimalsOf(total.amount)) : subtotal;
  // The total is rounded once, from exact parts, so it can differ from the sum of the rounded ones.
  const rounding = add(total.amount, negate(converted));
  const currencies = `${total.currency} per ${price.currency}`;
  const isNet = result.prices === "net" && !offer.caveats.includes("tax_unknown");
  return element(
    "dl.sum",
    ...parts.map(({ label, value }) => line(label, listed(value))),
    !offer.shipping && line("Shipping", "not stated"),
    rate && line("Subtotal", listed(subtotal), "div.subtotal"),
    rate && line(`× ${decimal(shortened(rate.value, subtotal, converted))} ${currencies}`, due(converted)),
    !isZero(rounding) && line("Rounding", due(rounding)),
    line(isNet ? "Total without tax" : "Total", amount(total), "div.due"),
  );
}

/** The list price and the breaks, of which the one that applies is marked. @param {CostedOffer} offer */
function priceStepsOf({ price, regular_price, price_breaks = [], order_quantity }) {
  if (!regular_price && price_breaks.length === 0) return null;
  const applied = price_breaks
    .filter((step) => step.quantity <= order_quantity && step.price.amount === price.amount)
    .at(-1);
  /** @param {string} label @param {Money} each @param {boolean} applies */
  const step = (label, each, applies) =>
    element(applies ? "li.tag.good" : "li.tag", `${label} ${amount(each)}${applies ? " ✓" : ""}`);
  return element(
    "ul.breaks",
    step("List price", regular_price ?? price, !regular_price && !applied),
    ...price_breaks.map((each) => step(`From ${each.quantity.toLocaleString()}:`, each.price, each === applied)),
    regular_price && !applied && step("On sale", price, true),
  );
}

/** @param {CostedOffer} offer */
function whyMore({ extra_for, pack_size, counts_packs, order_multiple = 1 }) {
  if (extra_for === "break") return "the lower price makes that cheaper in all";
  if (extra_for === "free_shipping") return "free shipping makes that cheaper in all";
  if (extra_for === "minimum_order") return "the shop takes no smaller order";
  if (order_multiple > 1) return `it is sold in multiples of ${order_multiple.toLocaleString()}`;
  return pack_size > 1 && !counts_packs ? "only whole packs are sold" : "the shop takes no smaller order";
}

/** What the quantity counts, and why it is more than was asked for. @param {CostedOffer} offer @param {Result} result */
function quantityNotes(offer, { quantity }) {
  const { order_quantity, pack_size, counts_packs, extra_for } = offer;
  const packs = `${count(order_quantity, "pack")} of ${pack_size.toLocaleString()}`;
  const pieces = order_quantity * pack_size;
  const bought = counts_packs ? order_quantity : pieces;
  return [
    counts_packs && `The quantity counts packs, because the search names this one: ${packs}.`,
    !counts_packs && pack_size > 1 && `That is ${packs}, or ${count(pieces, "piece")}.`,
    extra_for &&
      `${bought.toLocaleString()} are bought for the ${quantity.toLocaleString()} asked for, because ${whyMore(offer)}.`,
    pieces > 1 && `Each piece comes to ${roughly(offer.unit_price)}.`,
  ];
}

/** What ranking added for costs that the shop does not state. @param {CostedOffer} offer */
export function assumptionOf({ total, assumed_shipping, assumed_tax }) {
  const assumed = Object.entries({ shipping: assumed_shipping, tax: assumed_tax }).flatMap(([what, money]) =>
    money ? [{ what, money }] : [],
  );
  if (assumed.length === 0) return null;
  const ranked = { ...total, amount: add(total.amount, ...assumed.map(({ money }) => money.amount)) };
  const parts = assumed.map(({ what, money }) => `${amount(money)} for ${what}`);
  return `Ranked as ${amount(ranked)}, assuming ${parts.join(" and ")}.`;
}

/** @param {CostedOffer} offer @param {Result} result */
export function sumOf(offer, result) {
  const { tax, tax_percent, rate } = offer;
  const notes = [
    ...quantityNotes(offer, result),
    result.prices !== "net" && !tax && tax_percent && `The price includes ${decimal(tax_percent)}% tax.`,
    rate?.date && `The exchange rate is that of ${rate.date}.`,
    assumptionOf(offer),
  ].filter(Boolean);
  return element(
    "div.working",
    priceStepsOf(offer),
    linesOf(offer, result),
    notes.length > 0 && element("p.soft", notes.join(" ")),
  );
}
