/** @type {Record<string, string>} */
const WORDS = {
  shipping_unknown: "Shipping not stated",
  availability_unknown: "Stock not stated",
  from_price: "Lowest of several variants",
  identifier_ambiguous: "Barcode also on other products",
  spelling: "Found by correcting a word",
  tax_unknown: "Tax not stated",
  stale: "Last refresh failed",
  stale_rate: "Exchange rate over a week old",

  uncertain_match: "Perhaps the product",
  outdated: "The price is out of date",
  different_product: "A different product",
  accessory: "An accessory",
  out_of_stock: "Sold out",
  not_yet_available: "Not yet available",
  insufficient_stock: "Too few in stock",
  condition: "Not the condition asked for",
  not_delivered: "Not delivered to your country",
  below_minimum_order: "Below the minimum order",
  no_exchange_rate: "No exchange rate",
  suspect_price: "Too cheap to believe",
  caveat: "Has an excluded caveat",

  pending: "Waiting",
  lost: "No answer",
  timeout: "Timed out",
  unavailable: "No worker",
  error: "Failed",
};

/** A status, state, reason or caveat in plain words. @param {string} code */
export const say = (code) => WORDS[code] ?? code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** In the reader's locale, with every decimal that it has. @param {import("./api.js").Money} money */
export function amount({ amount, currency }) {
  const digits = amount.split(".")[1]?.length ?? 0;
  const format = new Intl.NumberFormat(undefined, {
    style: "currency",
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return format.format(/** @type {`${number}`} */ (amount));
}

/**
 * For a price that is compared and not added up: in the currency's own digits, or three where it is tiny.
 * @param {import("./api.js").Money} money
 */
export function roughly({ amount, currency }) {
  const isTiny = Number(amount) > 0 && Number(amount) < 0.1 && !/^\d+\.\d\d$/.test(amount);
  const format = new Intl.NumberFormat(undefined, {
    style: "currency",
    currency,
    maximumSignificantDigits: isTiny ? 3 : undefined,
  });
  return format.format(/** @type {`${number}`} */ (amount));
}

/** @param {string} text a decimal, shown with all its digits */
export const decimal = (text) =>
  new Intl.NumberFormat(undefined, { maximumFractionDigits: 20 }).format(/** @type {`${number}`} */ (text));

/** @type {Record<string, string>} */
export const UNITS = { kg: "kg", l: "litre", m: "metre", piece: "piece" };

/** @param {{measure?: import("./api.js").Measure, measure_price?: import("./api.js").Money}} priced */
export const perMeasure = ({ measure, measure_price }) =>
  measure && measure_price && `${roughly(measure_price)} per ${UNITS[measure.unit]}`;

/** @param {import("./api.js").Measure} measure */
export function contents({ amount, unit }) {
  const number = Number(amount);
  if (unit === "piece") return count(number, "piece");
  const small = number < 1 && { kg: "g", l: "ml" }[unit];
  return `${(small ? number * 1000 : number).toLocaleString(undefined, { maximumSignificantDigits: 4 })} ${small || unit}`;
}

const regions = new Intl.DisplayNames("en", { type: "region" });
/** The code itself if it names no country. @param {string} code */
export const countryName = (code) => regions.of(code) ?? code;

/** @param {string} text */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("`", "").replace(/\.?$/, ".");

/** @param {number} ms */
export const duration = (ms) =>
  ms < 1000 ? `${ms} ms` : `${(ms / 1000).toLocaleString(undefined, { maximumFractionDigits: 1 })} s`;

/** @param {string} time */
export function age(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${count(minutes, "minute")} ago`;
  return minutes < 48 * 60
    ? `${count(Math.floor(minutes / 60), "hour")} ago`
    : `${count(Math.floor(minutes / 1440), "day")} ago`;
}
