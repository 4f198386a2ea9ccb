// The basket routes, and the parts of their answer in openapi.yaml that the List view uses.
import { streamedResult } from "./api.js";

/** @typedef {import("./api.js").Money} Money */
/** @typedef {{retailer: string, id: string}} OfferId */
/**
 * @typedef {object} ListLine
 * @property {string} [ref]
 * @property {string} [q]
 * @property {string} [gtin]
 * @property {string} [mpn]
 * @property {string} [brand]
 * @property {number} quantity
 * @property {string} [amount]
 * @property {OfferId[]} [accept]
 * @property {OfferId[]} [reject]
 * @property {boolean} [only_accepted]
 */
/** @typedef {{lines: ListLine[]} & Record<string, unknown>} List */
/**
 * @typedef {import("./api.js").Offer &
 *   {measure_price?: Money, bought?: boolean, accepted?: boolean, contents_unknown?: boolean}} Choice
 */
/** @typedef {{status: string, detail?: string, choices: Choice[], more_choices: Choice[]}} Line */
/**
 * @typedef {object} Item
 * @property {number} line
 * @property {string} id
 * @property {string} title
 * @property {string} [url]
 * @property {string} [mpn]
 * @property {number} order_quantity
 * @property {Money} price
 * @property {Money} goods
 * @property {string | null} extra_for
 */
/**
 * @typedef {object} Order
 * @property {string} retailer
 * @property {Money} goods
 * @property {Money | null} tax
 * @property {Money | null} shipping
 * @property {Money} total
 * @property {Money} [assumed_shipping]
 * @property {Money} [assumed_tax]
 * @property {Money | null} to_free_shipping
 * @property {string[]} caveats
 * @property {Item[]} items
 */
/** @typedef {{row: number | null, text: string, reason: string, fault: boolean}} SkippedRow */
/** @typedef {{retailer: string, total: Money, assumed?: Money, missing: number[]}} Single */
/**
 * @typedef {object} Basket
 * @property {string} [detail]
 * @property {Money} total
 * @property {Money} [assumed]
 * @property {boolean} proven
 * @property {Money | null} lower_bound
 * @property {Order[]} orders
 * @property {Line[]} lines
 * @property {SkippedRow[]} skipped
 * @property {{cheapest_each: Money | null, cheapest_each_assumed?: Money, single: Single[]}} compared
 * @property {{name: string, status: string, detail?: string, answered: number, asked: number}[]} retailers
 * @property {List} list
 */
/** @typedef {{stage: string, done: number, count: number}} Progress */

// The server repeats its progress every two seconds. After this much silence it is taken to be lost.
const SILENCE_MS = 20_000;

/**
 * @param {Blob} list its type says what it is
 * @param {Record<string, string>} settings they replace those in a saved list, and an empty one removes it
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} showProgress
 * @returns {Promise<Basket>}
 */
export function priceList(list, settings, signal, showProgress) {
  const path = `v1/basket/stream?${new URLSearchParams(settings)}`;
  return streamedResult(path, { method: "POST", body: list, signal }, SILENCE_MS, (event) => {
    if (!event.stage) throw new Error(event.detail);
    showProgress(event);
    return SILENCE_MS;
  });
}
