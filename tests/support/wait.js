import { setTimeout as sleep } from "node:timers/promises";

// Generous, as it only bounds how long a failing test takes.
const PATIENCE_MS = 60_000;

/** Polls until `condition` gives something truthy, and returns that. An exception counts as "not yet". */
export async function until(condition, patienceMs = PATIENCE_MS) {
  const limit = Date.now() + patienceMs;
  let cause;
  while (Date.now() < limit) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(15);
  }
  throw new Error(`never came true: ${condition}`, { cause });
}

/** A promise that the test resolves, by calling its `open`. */
export function gate() {
  let open;
  const promise = new Promise((resolve) => (open = resolve));
  return Object.assign(promise, { open });
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
