// What retailers are called on the page. A result has only their names.
import { retailers } from "./api.js";

const PATIENCE_MS = 1000;
// Retailers can be added or renamed while the page is open.
const LIFETIME_MS = 10_000;

/** @type {Map<string, string> | undefined} */
let labels;
let loadedAt = -Infinity;

/** Fetches the labels, unless it has fresh ones. If that fails, it goes on with what it has, or with the names. */
export async function loadLabels() {
  if (performance.now() - loadedAt < LIFETIME_MS) return;
  const answer = await retailers(AbortSignal.timeout(PATIENCE_MS)).catch(() => null);
  if (!answer) return;
  labels = new Map(answer.retailers.map(({ name, label }) => [name, label ?? name]));
  loadedAt = performance.now();
}

/** @param {string} name */
export const labelOf = (name) => labels?.get(name) ?? name;
