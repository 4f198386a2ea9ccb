// What the benchmarks share.
import { chmodSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { echo, startShop } from "../support/shop.js";
import { freePort, output, ROOT, start, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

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

/** Answers per second, all of which must be HTTP 200. */
export async function wrk(t, url, { clients = 16, seconds = 5 } = {}) {
  const report = await output(t, "wrk", ["-t1", `-c${clients}`, `-d${seconds}s`, "--timeout", "30s", url]);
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

const TITLES = [
  "Orbit X2 Wireless Headphones Black",
  "Orbit X2 Wireless Headphones White",
  "Orbit X2 Headphones",
  "Orbit X2 Pro Wireless Headphones",
  "Case for Orbit X2",
];

/** nginx with ten shops of five offers, each on its own port, and the address at which it joins them by subrequests. */
export async function startNginxShops(t) {
  const [joinPort, ...ports] = await Promise.all(times(11, freePort));
  const reply = (shop) => ({
    items: TITLES.map((title, i) => ({
      id: `${shop}-${i}`,
      title,
      price: `${(i === 4 ? 12 : 180) + shop + i}.90`,
      currency: "EUR",
      in_stock: true,
      url: `https://shop${shop}.example/p/${i}`,
    })),
  });
  const shop = (port, i) => `
    server { listen 127.0.0.1:${port}; location / { return 200 '${JSON.stringify(reply(i))}'; } }
    upstream shop${i} { server 127.0.0.1:${port}; keepalive 64; keepalive_requests 1000000; }`;
  const folder = tempFolder(t, {
    "all.html": ports.map((_, i) => `<!--# include virtual="/${i}" -->`).join(","),
    "nginx.conf": `daemon off; pid nginx.pid; worker_processes 1; worker_rlimit_nofile 8192; events { worker_connections 8192; }
      http { access_log off; keepalive_requests 1000000; default_type application/json; proxy_http_version 1.1; proxy_set_header Connection "";
        ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
        ${ports.map(shop).join("")}
        server { listen 127.0.0.1:${joinPort}; root .; ssi on; ssi_types *; ${ports.map((_, i) => `location = /${i} { proxy_pass http://shop${i}; }`).join(" ")} } }`,
  });
  chmodSync(folder, 0o755);
  start(t, "/usr/sbin/nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  const joined = `http://127.0.0.1:${joinPort}/all.html`;
  await until(async () => JSON.parse(`[${await (await fetch(joined)).text()}]`).length === 10);
  const urls = ports.map((port) => `http://127.0.0.1:${port}/`);
  const fields = {
    id: "/id",
    title: "/title",
    price: "/price",
    currency: "/currency",
    availability: "/in_stock",
    url: "/url",
  };
  const retailers = (count, settings) =>
    named(count, (i) => ({
      kind: "json",
      url: `${urls[i]}?q={query}`,
      items: "/items",
      fields,
      cache_s: 0,
      merge_requests: false,
      ...settings,
    }));
  return { urls, joined, retailers };
}
