// The parts of openapi.yaml that the page uses.
/** @typedef {{amount: string, currency: string}} Money */
/** @typedef {{amount: string, unit: string}} Measure */
/**
 * @typedef {object} Offer
 * @property {string} retailer
 * @property {string} id
 * @property {string} title
 * @property {string} product
 * @property {string} [url]
 * @property {string} [image]
 * @property {string} [seller]
 * @property {string} condition
 * @property {string} observed_at
 * @property {number} pack_size
 * @property {number} [min_order]
 * @property {number} [order_multiple]
 * @property {number} [stock]
 * @property {Measure} [measure]
 * @property {string[]} caveats
 * @property {Money} [price]
 * @property {Money} [total]
 * @property {string} [reason]
 * @property {string} [match_detail]
 */
/**
 * @typedef {object} Costs
 * @property {Money} price
 * @property {Money} [regular_price]
 * @property {{quantity: number, price: Money}[]} [price_breaks]
 * @property {number} order_quantity
 * @property {string | null} extra_for
 * @property {boolean} [counts_packs]
 * @property {Money} [discount]
 * @property {Money} [order_fee]
 * @property {Money | null} tax
 * @property {string} [tax_percent]
 * @property {Money | null} shipping
 * @property {{value: string, date: string | null} | null} rate
 * @property {Money} total
 * @property {Money} unit_price
 * @property {Money} [measure_price]
 * @property {Money} [assumed_shipping]
 * @property {Money} [assumed_tax]
 */
/** @typedef {Offer & Costs} CostedOffer */
/**
 * @typedef {object} Product
 * @property {string} title
 * @property {string} [brand]
 * @property {string} [image]
 * @property {number} offer_count
 * @property {Money} lowest
 * @property {Measure} [measure]
 * @property {Money} [measure_price]
 * @property {Record<string, string>} search
 */
/**
 * @typedef {object} Report
 * @property {string} name
 * @property {string} status
 * @property {string} [detail]
 * @property {number} [elapsed_ms]
 * @property {number} [age_s]
 * @property {boolean} [truncated]
 * @property {boolean} [partial]
 */
/**
 * @typedef {object} Result
 * @property {boolean} complete
 * @property {string} [detail]
 * @property {number} elapsed_ms
 * @property {number} deadline_ms
 * @property {number} quantity
 * @property {string} currency
 * @property {string | null} country
 * @property {boolean} [country_guessed]
 * @property {string} prices
 * @property {string} condition
 * @property {string} sort
 * @property {string | null} measure
 * @property {number} offset
 * @property {CostedOffer | null} best
 * @property {CostedOffer[]} offers
 * @property {Offer[]} others
 * @property {Product[]} products
 * @property {boolean} one_product
 * @property {number} offer_count
 * @property {number} other_count
 * @property {number} product_count
 * @property {Record<string, number>} categories
 * @property {Record<string, number>} brands
 * @property {Record<string, number>} reasons
 * @property {Report[]} retailers
 */
/**
 * @typedef {object} Retailer
 * @property {string} name
 * @property {string} [label]
 * @property {string} state
 * @property {number} workers
 * @property {number} queued
 * @property {string} [last_error]
 * @property {string} [last_error_at]
 * @property {string} [last_ok_at]
 * @property {string} [retry_at]
 * @property {string} [loaded_at]
 * @property {number} [offers]
 * @property {number} [rejected]
 * @property {{count: number, example: string}[]} [rejections]
 * @property {string} [since]
 * @property {string} [file]
 * @property {object} [terms]
 */
/**
 * @typedef {object} Retailers
 * @property {number} brokers_up
 * @property {Retailer[]} retailers
 * @property {string[]} starting
 * @property {string[]} disabled
 * @property {{file: string, loaded_at: string, error?: string, needs_restart: string[]}} [configuration]
 */

const KEY_ITEM = "pricebuster-api-key";
// A server starts its stream at once and ends it by the deadline. After this much longer it is taken to be lost.
const FIRST_EVENT_MS = 10_000;
const PAST_DEADLINE_MS = 3000;

export class KeyNeeded extends Error {}

/** Kept for this tab only. @param {string} key */
export const useKey = (key) => sessionStorage.setItem(KEY_ITEM, key);
export const hasKey = () => sessionStorage.getItem(KEY_ITEM) !== null;

/** Like fetch, with the API key. A refusal is thrown with the server's reason. @param {string} path @param {RequestInit} options */
export async function request(path, options = {}) {
  const headers = new Headers(options.headers);
  if (hasKey()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(KEY_ITEM)}`);
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new KeyNeeded(hasKey() ? "the API key was not accepted" : "an API key is needed");
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `the server answered ${response.status}`);
}

/** @returns {Promise<{examples: string[], example_list?: string, needs_key: boolean, has_watches?: boolean}>} */
export const pageSettings = async () => (await request("page.json")).json();

/** @param {AbortSignal} signal @returns {Promise<Retailers>} */
export const retailers = async (signal) => (await request("v1/retailers", { signal })).json();

/** @param {ReadableStream} body Yields the newest of the events that each read completes. */
async function* eventsOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => ({ done: true, value: "" }));
  let unread = "";
  for (let piece = await read(); !piece.done; piece = await read()) {
    const blocks = (unread + piece.value).split("\n\n");
    unread = blocks.pop() ?? "";
    // Each event holds the whole result so far. Other blocks are comments that keep the connection open.
    const latest = blocks.filter((block) => block.startsWith("event:")).at(-1);
    if (!latest) continue;
    const result = JSON.parse(latest.slice(latest.indexOf("{")));
    yield { result, isFinal: latest.startsWith("event: result") };
  }
}

/**
 * Resolves to a stream's final result. It reads with fetch, as EventSource can send no key and shows no error's text.
 * @param {string} path
 * @param {RequestInit & {signal: AbortSignal}} options
 * @param {number} firstWaitMs how long the first event may take
 * @param {(event: any) => number} onProgress returns how long the next event may take
 */
export async function streamedResult(path, { signal, ...options }, firstWaitMs, onProgress) {
  const asking = new AbortController();
  const abort = () => asking.abort();
  signal.addEventListener("abort", abort);
  let watchdog = setTimeout(abort, firstWaitMs);
  try {
    const { body } = await request(path, { ...options, signal: asking.signal });
    for await (const { result, isFinal } of eventsOf(/** @type {ReadableStream} */ (body))) {
      signal.throwIfAborted();
      if (isFinal) return result;
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, onProgress(result));
    }
    throw new Error("the connection was lost before the answer was complete");
  } catch (error) {
    throw asking.signal.aborted ? new Error("the server did not answer in time") : error;
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", abort);
  }
}

/**
 * @param {URLSearchParams} parameters
 * @param {AbortSignal} signal
 * @param {(result: Result) => void} showProgress
 * @returns {Promise<Result>}
 */
export function search(parameters, signal, showProgress = () => {}) {
  return streamedResult(`v1/search/stream?${parameters}`, { signal }, FIRST_EVENT_MS, (result) => {
    showProgress(result);
    return result.deadline_ms - result.elapsed_ms + PAST_DEADLINE_MS;
  });
}
