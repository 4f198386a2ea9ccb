import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startTlsShop } from "../support/certificates.js";
import { configure } from "../support/deployment.js";
import { echo } from "../support/shop.js";
import { PRICEBUSTER, start, tempFolder } from "../support/system.js";
import { cpuTime, interleaved, named, printTable, scoped } from "./measure.js";

const SHOPS = 20;
const SEARCHES = 25;
const SYSTEM_BUNDLE = "/etc/ssl/certs/ca-certificates.crt";

/** The worker's CPU time for each call, where the shops close every connection. */
async function cpuPerConnection(t, withSystemAuthorities) {
  const shop = await startTlsShop(t, (call, response) => (response.setHeader("Connection", "close"), echo(call)));
  const system = await configure(t, { retailers: named(SHOPS, () => shop.retailer()) });
  const own = readFileSync(shop.certificate, "utf8");
  const folder = tempFolder(t, { "all.pem": withSystemAuthorities ? readFileSync(SYSTEM_BUNDLE, "utf8") + own : own });
  const env = { SSL_CERT_FILE: `${folder}/all.pem`, ...(withSystemAuthorities ? {} : { SSL_CERT_DIR: folder }) };
  system.launch("broker");
  system.launch("frontend");
  const worker = start(t, PRICEBUSTER, ["worker", "--config", system.config], { env });
  await system.ready();
  const before = cpuTime(worker.pid);
  for (let i = 0; i < SEARCHES; i++) assert.ok((await system.search({ q: `mug ${i}` })).complete);
  return (cpuTime(worker.pid) - before) / (SHOPS * SEARCHES);
}

export async function tls() {
  const [one, all] = await interleaved([false, true].map((all) => () => scoped((t) => cpuPerConnection(t, all))));
  printTable(
    "The worker's CPU time for a call on a new HTTPS connection",
    ["With one authority", "With the system's", "Ratio"],
    [[`${one.toFixed(2)} ms`, `${all.toFixed(2)} ms`, (all / one).toFixed(2)]],
  );
}
