// The parts of openapi.yaml that the page uses.
/** @typedef {{amount: string, currency: string}} Money */
/**
 * @typedef {object} Offer
 * @property {string} retailer
 * @property {string} title
 * @property {string} product
 * @property {string} [url]
 * @property {string} [image]
 * @property {string} [seller]
 * @property {string} condition
 * @property {string} observed_at
 * @property {number} pack_size
 * @property {string[]} caveats
 * @property {Money} [price]
 * @property {string} [reason]
 */
/**
 * @typedef {object} Costs
 * @property {Money} price
 * @property {number} order_quantity
 * @property {Money} goods
 * @property {Money | null} tax
 * @property {Money | null} shipping
 * @property {{value: string, date: string | null} | null} rate
 * @property {Money} total
 * @property {Money} unit_price
 */
/** @typedef {Offer & Costs} CostedOffer */
/** @typedef {{name: string, status: string, detail?: string, elapsed_ms?: number, age_s?: number, truncated?: boolean}} Report */
/**
 * @typedef {object} Result
 * @property {boolean} complete
 * @property {number} elapsed_ms
 * @property {number} deadline_ms
 * @property {CostedOffer | null} best
 * @property {CostedOffer[]} offers
 * @property {Offer[]} others
 * @property {number} offer_count
 * @property {number} other_count
 * @property {Report[]} retailers
 */
/** @typedef {{name: string, workers: number, queued: number, state: string, last_error?: string}} Retailer */

const KEY_ITEM = "pricebuster-api-key";

export class KeyNeeded extends Error {}

/** Kept for this tab only. @param {string} key */
export const useKey = (key) => sessionStorage.setItem(KEY_ITEM, key);
export const hasKey = () => sessionStorage.getItem(KEY_ITEM) !== null;

/** @param {string} path @param {AbortSignal} [signal] */
async function get(path, signal) {
  const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY_ITEM)}` } : undefined;
  const response = await fetch(path, { headers, signal }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new KeyNeeded(hasKey() ? "the API key was not accepted" : "an API key is needed");
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `the server answered ${response.status}`);
}

/** @returns {Promise<{examples: string[], needs_key: boolean}>} */
export const pageSettings = async () => (await get("page.json")).json();

/** @param {AbortSignal} signal @returns {Promise<Retailer[]>} */
export const retailers = async (signal) => (await (await get("v1/retailers", signal)).json()).retailers;

/**
 * Reads the stream with fetch, as EventSource can send no key and shows no error's text.
 * @param {URLSearchParams} parameters
 * @param {AbortSignal} signal
 * @param {(result: Result, isFinal: boolean) => void} show
 */
export async function search(parameters, signal, show) {
  const { body } = await get(`v1/search/stream?${parameters}`, signal);
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (unread + piece.value).split("\n\n");
    unread = events.pop() ?? "";
    // Each event holds the whole result so far.
    const latest = events.at(-1);
    if (!latest) continue;
    const isFinal = latest.startsWith("event: result");
    show(JSON.parse(latest.slice(latest.indexOf("{"))), isFinal);
    if (isFinal) return;
  }
  throw new Error("the connection ended before the answer was complete");
}
