// Exact arithmetic on the API's amounts, which are decimals in text. A binary float would lose cents.

/** @param {string} text @returns {[bigint, number]} its digits, and how many of them are decimals */
function parse(text) {
  const [whole, fraction = ""] = text.split(".");
  return [BigInt(whole + fraction), fraction.length];
}

/** @param {bigint} digits @param {number} decimals */
function format(digits, decimals) {
  const text = String(digits < 0n ? -digits : digits).padStart(decimals + 1, "0");
  const point = text.length - decimals;
  return `${digits < 0n ? "-" : ""}${text.slice(0, point)}${decimals > 0 ? "." : ""}${text.slice(point)}`;
}

/** @param {number} exponent */
const tenTo = (exponent) => 10n ** BigInt(exponent);

/** @param {string} text */
export const decimalsOf = (text) => parse(text)[1];

/** @param {string} text */
export const isZero = (text) => parse(text)[0] === 0n;

/** @param {string[]} terms */
export function add(...terms) {
  const decimals = Math.max(...terms.map(decimalsOf));
  const sum = terms.map(parse).reduce((total, [digits, own]) => total + digits * tenTo(decimals - own), 0n);
  return format(sum, decimals);
}

/** @param {string} a @param {string} b */
export function multiply(a, b) {
  const [[digitsA, decimalsA], [digitsB, decimalsB]] = [parse(a), parse(b)];
  return format(digitsA * digitsB, decimalsA + decimalsB);
}

/** @param {string} text */
export const negate = (text) => multiply(text, "-1");

/** Halves round away from zero, as on the server. @param {string} text @param {number} decimals */
export function round(text, decimals) {
  const [digits, own] = parse(text);
  if (own <= decimals) return format(digits * tenTo(decimals - own), decimals);
  const step = tenTo(own - decimals);
  return format((digits + (digits < 0n ? -step : step) / 2n) / step, decimals);
}
