/** @type {Record<string, string>} */
const WORDS = {
  shipping_unknown: "Shipping not stated",
  availability_unknown: "Stock not stated",
  from_price: "Lowest of several variants",
  identifier_ambiguous: "Barcode also on other products",
  stale: "Last refresh failed",
  stale_rate: "Exchange rate over a week old",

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
