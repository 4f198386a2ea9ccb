import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, statuses } from "../support/deployment.js";
import { echo, echoAt, startShop, withStatus } from "../support/shop.js";
import { gate, times, until } from "../support/wait.js";

test("200 identical searches make one call", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  const searches = times(200, (i) => system.search({ q: "mug", quantity: i + 1 }));
  await until(async () => (await system.brokers[0].metric("merged_requests_total")) === 199);
  released.open();
  assert.deepEqual(
    (await Promise.all(searches)).map((result) => result.best.total.amount),
    times(200, (i) => `${10 * (i + 1)}.00`),
  );
  assert.equal(shop.calls.length, 1);
});

test("replies are cached, failures are not, and a caller can ask for fresher", async (t) => {
  const shop = await startShop(t, (call, response) =>
    shop.calls.length === 1 ? withStatus(response, 500) : echoAt(call, `${shop.calls.length}.00`),
  );
  const system = await deploy(t, { retailers: { a: shop.retailer({ cache_s: 600 }) } });
  const price = async (more) => (await system.search({ q: "mug", ...more })).best?.price.amount;
  assert.deepEqual([await price(), await price(), await price()], [undefined, "2.00", "2.00"]);
  await until(async () => (await system.search({ q: "mug" })).retailers[0].age_s >= 1);
  assert.equal(await price({ max_age_s: 0 }), "3.00");
});

test("a call that outlives its search warms the cache", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer({ cache_s: 600, pause_after_failures: 1 }) } });
  assert.deepEqual(statuses(await system.search({ q: "mug", deadline_ms: 500 })), { a: "timeout" });
  released.open();
  assert.equal((await system.search({ q: "mug" })).complete, true);
  assert.equal(shop.calls.length, 1);
});

test("a rate limit holds across workers and counts pages", async (t) => {
  const shop = await startShop(t, echo);
  const paged = {
    url: `${shop.url}/?q={query}&page={page}`,
    paging: { page_size: 1, max_pages: 2 },
    rate_limit: ["6/h"],
  };
  const system = await deploy(t, { retailers: { a: shop.retailer(paged) } });
  system.launch("worker");
  await system.ready(2);
  const results = [];
  for (let i = 0; i < 5; i++) results.push(await system.search({ q: `mug ${i}` }));
  assert.deepEqual(
    results.map((result) => statuses(result).a),
    ["ok", "ok", "ok", "rate_limited", "rate_limited"],
  );
  assert.equal(shop.calls.length, 6);
  assert.ok(results[4].retailers[0].retry_after_s > 3000);
});

test("a request waits for a turn that comes before its deadline", async (t) => {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer({ rate_limit: ["2/s"] }) } });
  const started = performance.now();
  const results = await Promise.all(times(5, (i) => system.search({ q: `mug ${i}` })));
  assert.ok(results.every((result) => result.complete));
  assert.ok(shop.calls[4].at - started >= 2000);
});

test("a shop's Retry-After pauses it", async (t) => {
  const shop = await startShop(t, (call, response) => withStatus(response, 429, "", { "Retry-After": "600" }));
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  assert.deepEqual(statuses(await system.search({ q: "mug" })), { a: "rate_limited" });
  const [second] = (await system.search({ q: "cup" })).retailers;
  assert.deepEqual([second.status, second.retry_after_s > 500, shop.calls.length], ["paused", true, 1]);
});

test("failures pause a retailer until a trial call succeeds", async (t) => {
  let broken = true;
  const shop = await startShop(t, (call, response) => (broken ? withStatus(response, 502) : echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer({ pause_after_failures: 2 }) } });
  await until(async () => statuses(await system.search({ q: "mug" })).a === "paused");
  const { a } = await until(async () => (await system.retailers()).a.state === "paused" && system.retailers());
  assert.match(a.last_error, /502/);
  broken = false;
  await until(async () => (await system.search({ q: "mug" })).complete);
  await until(async () => (await system.retailers()).a.state === "ready");
});
