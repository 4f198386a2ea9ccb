// Readiness and draining, which let an orchestrator replace processes without a failed search.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, deploy, feed } from "../support/deployment.js";
import { echo, startShop } from "../support/shop.js";
import { isAlive } from "../support/system.js";
import { gate, until } from "../support/wait.js";

async function readiness({ url }) {
  const response = await fetch(`${url}/readyz`);
  return response.ok ? "ready" : `${response.status} ${(await response.json()).detail}`;
}
const becomes = (service, expected) => until(async () => (await readiness(service)) === expected);

test("a worker is ready with its catalogue and a broker, and a broker with a worker and a front end", async (t) => {
  const released = gate();
  const shop = await startShop(t, async () => (await released, "title,price\nKettle,24.90\n"));
  const system = await configure(t, { retailers: { a: feed(`${shop.url}/a.csv`) } });
  const worker = await system.launchWatched("worker");
  assert.equal(await readiness(worker), "503 the catalogue of a is loading");
  released.open();
  await becomes(worker, "503 no broker can be reached");

  const broker = await system.launchWatched("broker");
  await becomes(worker, "ready");
  await becomes(broker, "503 no front end has connected");
  system.launch("frontend");
  await becomes(broker, "ready");
  assert.ok((await system.search({ q: "kettle" })).best);

  await worker.stop();
  await becomes(broker, "503 no worker is ready");
});

test("a broker that is told to stop finishes its calls, while new searches go to the other", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (call.q === "held" && (await released), echo(call)));
  const system = await deploy(t, { brokers: 2, retailers: { a: shop.retailer() } });
  for (const broker of system.brokers) await until(async () => (await broker.metric("workers{")) === 1);
  await Promise.all(system.brokers.map((broker) => becomes(broker, "ready")));
  const open = system.search({ q: "held" });
  await until(() => shop.calls.length === 1);
  const [home, other] = (await system.brokers[0].metric("slots_in_use"))
    ? system.brokers
    : [...system.brokers].reverse();

  home.signal("SIGTERM");
  await until(async () => (await system.search({ q: "mug" })).best && (await other.metric("calls_total")) > 0);
  assert.ok(isAlive(home.pid));

  released.open();
  assert.ok((await open).best);
  assert.equal(await home.exited, 0);
  assert.equal(shop.calls.filter(({ q }) => q === "held").length, 1);
  assert.equal(await system.metric("resent_requests_total"), 0);
});
