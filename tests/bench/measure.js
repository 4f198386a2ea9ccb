// What the benchmarks share.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { echo, startShop } from "../support/shop.js";
import { output, ROOT } from "../support/system.js";
import { times } from "../support/wait.js";

export const ROUNDS = 3;

/** Gives `work` what a test would have, and cleans up after it. */
export async function scoped(work) {
  const steps = [];
  try {
    return await work({ after: (step) => steps.push(step) });
  } finally {
    for (const step of steps) await step();
  }
}

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** Runs the measurements in turn, several times over, and gives the median of each. */
export async function interleaved(measurements, rounds = ROUNDS) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, measure] of measurements.entries()) samples[i].push(await measure());
  }
  return samples.map(median);
}

export async function timed(work) {
  const before = performance.now();
  await work();
  return performance.now() - before;
}

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

export const whole = (number) => Math.round(number).toLocaleString("en");
export const percent = (part, all, digits = 2) =>
  `${(Math.floor((100 * 10 ** digits * part) / all) / 10 ** digits).toFixed(digits)}%`;

/** `field` is VmRSS, or VmHWM for the peak. */
export const megabytes = (pid, field = "VmRSS") =>
  (1024 * readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)[1]) / 1e6;

/** A shop that takes as many milliseconds as its path says. */
export const startSlowShop = (t) =>
  startShop(t, async (call) => (await sleep(Number(call.path.slice(1)), null, { ref: false }), echo(call)));

export const named = (count, make) => Object.fromEntries(times(count, (i) => [`shop${i}`, make(i)]));

let numbersUsed = 100_000;

/**
 * Answers per second, all of which must be HTTP 200. With `numbered`, a number is appended to the URL: one that no
 * earlier request had, or with `repeatAfter` one of so many.
 */
export async function wrk(t, url, { clients = 16, seconds = 5, numbered = false, repeatAfter = 0 } = {}) {
  const script = numbered ? ["-s", `${ROOT}/tests/bench/numbered.lua`] : [];
  const numbers = numbered ? ["--", repeatAfter > 0 ? 1000 : numbersUsed, repeatAfter].map(String) : [];
  const limits = ["-t1", `-c${clients}`, `-d${seconds}s`, "--timeout", "30s"];
  const report = await output(t, "wrk", [...limits, ...script, url, ...numbers]);
  if (repeatAfter === 0) numbersUsed += Number(report.match(/(\d+) requests in/)[1]) + 2 * clients;
  if (/Non-2xx|Socket errors/.test(report)) throw new Error(report);
  return Number(report.match(/Requests\/sec:\s*(\S+)/)[1]);
}

/** See steady_load.cpp. */
export async function steadyLoad(t, system, { query, perSecond, seconds, deadlineMs, retailersOk }) {
  const path = `/v1/search?${query}&deadline_ms=${deadlineMs}`;
  return JSON.parse(
    await output(
      t,
      `${ROOT}/build/steady_load`,
      [new URL(system.url).port, path, perSecond, seconds, deadlineMs, retailersOk].map(String),
    ),
  );
}

/** The CPU time that a process has used, in milliseconds. Linux counts in hundredths of a second. */
export function cpuTime(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
}
