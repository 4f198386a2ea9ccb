// The watch routes of openapi.yaml.
import { request } from "./api.js";

/** @import { CostedOffer, Money } from "./api.js" */
/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {Record<string, string>} search
 * @property {string[]} urls
 * @property {{retailer: string, id: string}[]} reject
 * @property {number} every_s
 * @property {string[]} channels
 * @property {{below?: string | null, drop_percent?: number | null, lowest_in_days?: number | null, back_in_stock?: boolean}} alert
 * @property {boolean} paused
 */
/**
 * @typedef {object} Findings
 * @property {string} id
 * @property {string | null} currency
 * @property {CostedOffer | null} best
 * @property {string | null} problem
 * @property {string | null} checked_at
 * @property {string | null} next_check_at
 */
/** @typedef {Definition & Findings} Watch */
/**
 * @typedef {object} Point
 * @property {number} id
 * @property {string} observed_at
 * @property {string} retailer
 * @property {string} [url]
 * @property {string | null} offer_id
 * @property {string} state
 * @property {Money | null} total
 * @property {Money} [assumed]
 */
/** @typedef {{channel: string, state: string, error: string | null}} Delivery */
/** @typedef {{watch_id: string, created_at: string, title: string, message: string, deliveries: Delivery[]}} Alert */
/** @typedef {{name: string, kind: string}} Channel */

/** @param {string} path @param {AbortSignal} signal */
export const read = async (path, signal) => (await request(`v1/${path}`, { signal })).json();

/** @param {string} method @param {string} path @param {Partial<Definition>} [watch] */
export async function send(method, path, watch) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(`v1/${path}`, { method, headers, body: watch && JSON.stringify(watch) });
  return response.status === 204 ? null : response.json();
}

/** A plain link could not send the API key. @param {Watch} watch */
export async function downloadHistory({ id, name }) {
  const href = URL.createObjectURL(await (await request(`v1/watches/${id}/history?format=csv`)).blob());
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
