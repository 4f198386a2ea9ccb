// What retailers are called on the page. A result has only their names.
import { retailers } from "./api.js";

const PATIENCE_MS = 1000;

/** @type {Map<string, string> | undefined} */
let labels;

/** Fetches the labels, unless it has them. If that fails, names are shown until the next search. */
export async function loadLabels() {
  if (labels) return;
  const answer = await retailers(AbortSignal.timeout(PATIENCE_MS)).catch(() => null);
  if (answer) labels = new Map(answer.retailers.map(({ name, label }) => [name, label ?? name]));
}

/** @param {string} name */
export const labelOf = (name) => labels?.get(name) ?? name;
