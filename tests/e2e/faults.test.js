import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { deploy, statuses } from "../support/deployment.js";
import { echo, hang, startShop, withStatus } from "../support/shop.js";
import { gate, times, until } from "../support/wait.js";

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  test(`after ${signal}, a worker's request goes to another`, async (t) => {
    const shop = await startShop(t, (call) => (shop.calls.length === 1 ? hang() : echo(call)));
    const system = await deploy(t, { retailers: { a: shop.retailer() } });
    const open = system.search({ q: "mug" });
    await until(() => shop.calls.length === 1);
    system.launch("worker");
    await system.workersAre("a", 2);
    system.worker.signal(signal);
    const result = await open;
    assert.deepEqual([result.retailers.length, result.offers.length, shop.calls.length], [1, 1, 2]);
    await system.workersAre("a", 1);
    if (signal === "SIGSTOP") {
      system.worker.signal("SIGCONT");
      await system.workersAre("a", 2);
    }
    shop.close();
  });
}

test("without a broker searches get 503, and a restarted one serves again", async (t) => {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  await system.brokers[0].stop("SIGKILL");
  await until(async () => (await system.get("/v1/search", { q: "mug", deadline_ms: 100 })).status === 503);
  system.launch("broker");
  await system.ready();
  assert.equal((await system.search({ q: "mug" })).complete, true);
});

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  test(`after ${signal}, a broker's open requests move to the other`, async (t) => {
    const released = gate();
    const shop = await startShop(t, async (call) => (await released, echo(call)));
    const system = await deploy(t, {
      brokers: 2,
      retailers: Object.fromEntries(times(8, (i) => [`shop${i}`, shop.retailer()])),
    });
    for (const broker of system.brokers) await until(async () => (await broker.metric("workers{")) === 8);
    const open = system.search({ q: "mug" });
    await until(() => shop.calls.length === 8);
    const busy = await Promise.all(system.brokers.map((broker) => broker.metric("slots_in_use")));
    system.brokers[busy[0] > 0 ? 0 : 1].signal(signal);
    await until(() => shop.calls.length > 8);
    released.open();
    const result = await open;
    assert.deepEqual([result.complete, result.offers.length], [true, 8]);
  });
}

test("a frozen front end does not stall another", async (t) => {
  const bulky = { items: times(400, (i) => ({ title: `mug ${i} ${"glazed ".repeat(100)}`, price: "5.00" })) };
  const released = gate();
  const shop = await startShop(t, async (call) => (call.q === "cup" ? echo(call) : (await released, bulky)));
  const system = await deploy(t, { retailers: { a: shop.retailer({ concurrency: 1 }) } });
  const held = times(100, () => system.get("/v1/search", { q: "mug" }).catch(() => null));
  await until(async () => (await system.metric("open_searches")) === 100);
  system.frontend.signal("SIGSTOP");
  released.open();
  const other = await system.launchFrontend();
  await other.workersAre("a", 1);
  assert.equal((await other.search({ q: "cup" })).best.title, "cup");
  await system.frontend.stop("SIGKILL");
  await Promise.all(held);
});

test("a misbehaving shop costs its own status, and its slot comes back", async (t) => {
  const misbehaviours = {
    hangs: ["timeout", hang],
    trickles: [
      "timeout",
      (response) => {
        const drip = setInterval(() => response.write(" "), 50);
        response.on("close", () => clearInterval(drip));
      },
    ],
    resets: ["error", (response) => void response.socket.resetAndDestroy()],
    "speaks no HTTP": ["error", (response) => void response.socket.end("\x00\x01 hello\r\n\r\n")],
    "sends garbage": ["error", () => Buffer.from([0xff, 0x00, 0x7b, 0xfe])],
    fails: ["error", (response) => withStatus(response, 500)],
    "nests deeply": ["error", () => "[".repeat(100_000) + "]".repeat(100_000), /nest/],
    "sends too much": ["error", () => Buffer.alloc(17 << 20, " "), /16 MiB/],
    "unpacks to too much": [
      "error",
      (response) => withStatus(response, 200, gzipSync(Buffer.alloc(64 << 20, " ")), { "Content-Encoding": "gzip" }),
      /16 MiB/,
    ],
  };
  const shop = await startShop(t, (call, response) =>
    call.path === "/bad" && call.q in misbehaviours ? misbehaviours[call.q][1](response) : echo(call),
  );
  const bad = shop.retailer({ concurrency: 1, timeout_ms: 2000, pause_after_failures: 0 }, "/bad");
  const system = await deploy(t, { retailers: { bad, good: shop.retailer() } });
  for (const [q, [status, , detail = /./]] of Object.entries(misbehaviours)) {
    const result = await system.search({ q });
    assert.deepEqual(statuses(result), { bad: status, good: "ok" }, q);
    assert.match(result.retailers[0].detail, detail);
  }
  assert.equal((await system.search({ q: "mug" })).complete, true);
});

test("past the bound of its queue a retailer is overloaded", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { broker: { max_queue: 3 }, retailers: { a: shop.retailer({ concurrency: 1 }) } });
  const held = times(3, (i) => system.search({ q: `mug ${i}` }));
  await until(async () => (await system.retailers()).a.queued === 2);
  assert.deepEqual(statuses(await system.search({ q: "cup" })), { a: "overloaded" });
  released.open();
  assert.ok((await Promise.all(held)).every((result) => result.complete));
});
