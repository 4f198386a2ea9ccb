import assert from "node:assert/strict";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { configure, deploy, feed, statuses, toToml } from "../support/deployment.js";
import { echo, echoAt, hang, startShop } from "../support/shop.js";
import { PRICEBUSTER, start } from "../support/system.js";
import { gate, times, until } from "../support/wait.js";

const files = { "a.csv": "id,title,price,availability\nk1,Pike Kettle,24.90,in stock\n" };

test("a feed and an API meet in one result", async (t) => {
  const shop = await startShop(t, (call) => echoAt(call, "29.99"));
  const system = await deploy(t, { files, retailers: { a: feed("a.csv"), b: shop.retailer({ shipping: "6" }) } });
  const response = await system.get("/v1/search", { q: "pike kettle" });
  const result = await response.json();
  assert.equal(result.complete, true);
  assert.equal(response.headers.get("x-request-id"), result.search_id);
  assert.deepEqual(
    result.offers.map((offer) => [offer.retailer, offer.total.amount]),
    [
      ["a", "24.90"],
      ["b", "35.99"],
    ],
  );
  assert.deepEqual(result.best, result.offers[0]);
  assert.deepEqual(result.best.caveats, ["shipping_unknown"]);
});

test("all retailers are asked at once", async (t) => {
  const allAsked = gate();
  const shop = await startShop(t, async (call) => {
    if (shop.calls.length === 20) allAsked.open();
    await allAsked;
    return echo(call);
  });
  const system = await deploy(t, { retailers: Object.fromEntries(times(20, (i) => [`shop${i}`, shop.retailer()])) });
  assert.equal((await system.search({ q: "mug" })).offers.length, 20);
});

test("a hung retailer costs only its own status", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deploy(t, { files, retailers: { a: feed("a.csv"), hung: shop.retailer() } });
  const result = await system.search({ q: "kettle", deadline_ms: 1000 });
  assert.deepEqual(statuses(result), { a: "ok", hung: "timeout" });
  assert.equal(result.complete, false);
  assert.equal(result.best.retailer, "a");
  shop.close();
});

test("a late reply never joins another search", async (t) => {
  const gates = { "first mug": gate(), mug: gate() };
  const shop = await startShop(t, async (call) => (await gates[call.q], echo(call)));
  const system = await deploy(t, { retailers: { slow: shop.retailer() } });
  assert.equal((await system.search({ q: "first mug", deadline_ms: 200 })).best, null);
  const second = system.search({ q: "mug" });
  await until(() => shop.calls.some((call) => call.q === "mug"));
  gates["first mug"].open();
  await until(async () => (await system.brokers[0].metric('calls_total{retailer="slow",status="ok"')) === 1);
  gates.mug.open();
  assert.deepEqual(
    (await second).offers.map((offer) => offer.title),
    ["mug"],
  );
});

test("hundreds of searches held at once each get their own offers", async (t) => {
  const count = 400;
  const allHeld = gate();
  const shop = await startShop(t, async (call) => {
    if (shop.calls.length === 2 * count) allHeld.open();
    await allHeld;
    return echo(call);
  });
  const retailer = shop.retailer({ concurrency: count });
  const system = await deploy(t, { frontend: { min_threads: 2 }, retailers: { a: retailer, b: retailer } });
  const results = await Promise.all(times(count, (i) => system.search({ q: `mug ${i}` })));
  results.forEach((result, i) =>
    assert.deepEqual(
      [...result.offers, ...result.others].map((offer) => offer.title),
      [`mug ${i}`, `mug ${i}`],
    ),
  );
});

test("processes start in any order, and a retailer without a worker is unavailable", async (t) => {
  const system = await configure(t, { files, retailers: { a: feed("a.csv"), idle: feed("a.csv") } });
  system.launch("worker", "--retailer", "a");
  system.launch("frontend");
  await until(async () => (await system.get("/healthz")).ok);
  assert.equal((await system.get("/readyz")).status, 503);
  const refused = await system.get("/v1/search", { q: "kettle" });
  assert.deepEqual([refused.status, refused.headers.get("retry-after")], [503, "1"]);

  system.launch("broker");
  await system.workersAre("a", 1);
  assert.equal((await system.get("/readyz")).status, 200);
  assert.deepEqual(statuses(await system.search({ q: "kettle" })), { a: "ok", idle: "unavailable" });
  assert.equal((await system.retailers()).idle.state, "no_worker");
});

test("a worker brings a retailer that nobody else knew", async (t) => {
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  system.write({ "other.toml": toToml({ broker: system.sections.broker, retailers: { newcomer: feed("a.csv") } }) });
  const worker = start(t, PRICEBUSTER, ["worker", "--config", `${system.folder}/other.toml`]);
  await system.workersAre("newcomer", 1);
  assert.deepEqual(statuses(await system.search({ q: "kettle" })), { a: "ok", newcomer: "ok" });
  await worker.stop();
  await system.workersAre("newcomer", 0);
  assert.equal(statuses(await system.search({ q: "kettle" })).newcomer, "unavailable");
});

test("no search fails while a worker is added and another stopped", async (t) => {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer({ concurrency: 2 }) } });
  let running = true;
  let asked = 0;
  const clients = times(6, async () => {
    while (running) {
      const q = `mug ${asked++}`;
      assert.equal((await system.search({ q })).best?.title, q);
    }
  });
  const change = async () => {
    system.launch("worker");
    await system.workersAre("a", 2);
    assert.equal(await system.worker.stop(), 0);
    const before = asked;
    await until(() => asked > before + 50);
  };
  await Promise.all([...clients, change().finally(() => (running = false))]);
});

test("a stream sends updates as retailers reply, then one result", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echoAt(call, "19.00")));
  const system = await deploy(t, { files, retailers: { a: feed("a.csv"), slow: shop.retailer() } });
  const response = await system.get("/v1/search/stream", { q: "kettle" });
  assert.equal(response.headers.get("content-type"), "text/event-stream");
  let received = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    received += piece;
    if (received.includes("Pike Kettle")) released.open();
  }
  const events = [...received.matchAll(/event: (\w+)\ndata: (.+)\n\n/g)].map(([, name, data]) => [
    name,
    JSON.parse(data),
  ]);
  const [[updateName, update], [resultName, result]] = events.slice(-2);
  assert.deepEqual([updateName, update.best.retailer, statuses(update).slow], ["update", "a", "pending"]);
  assert.deepEqual([resultName, result.best.retailer, result.complete], ["result", "slow", true]);
});

test("a client that leaves a stream frees its search", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deploy(t, {
    retailers: { hung: shop.retailer({ timeout_ms: 120_000 }) },
    search: { max_deadline_ms: 120_000 },
  });
  const leaving = new AbortController();
  await system.get("/v1/search/stream", { q: "mug", deadline_ms: 120_000 }, { signal: leaving.signal });
  assert.equal(await system.metric("open_searches"), 1);
  leaving.abort();
  await until(async () => (await system.metric("open_searches")) === 0);
  shop.close();
});

test("bad requests are refused with their cause", async (t) => {
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  const bad = {
    q: ["", "x".repeat(1001), "?!"],
    quantity: ["0", "1.5", "99999999999999999999"],
    gtin: ["4006381333932"],
    currency: ["euros"],
    country: ["Atlantis"],
    condition: ["mint"],
    retailers: ["a,nobody"],
    exclude_caveats: ["nonsense"],
    deadline_ms: ["0", "60001"],
    max_age_s: ["-1"],
    limit: ["201"],
    format: ["xml"],
    quantitiy: ["2"],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values) {
      const response = await system.get("/v1/search", { q: "kettle", [name]: value });
      assert.equal(response.headers.get("content-type"), "application/problem+json");
      assert.deepEqual([response.status, (await response.json()).parameter], [400, name], `${name}=${value}`);
    }
  }
  assert.equal((await fetch(`${system.url}/v1/search?q=%ff`)).status, 400);
  assert.equal((await system.get("/v1/search", { q: "kettle" }, { method: "POST" })).status, 405);
  assert.equal((await system.get("/nowhere")).status, 404);

  const raw = (request) =>
    text(
      connect(new URL(system.url).port, "127.0.0.1").on("connect", function () {
        this.write(request);
      }),
    );
  const padding = times(5, (i) => `X-Pad-${i}: ${"x".repeat(4000)}\r\n`).join("");
  assert.match(await raw(`GET /healthz HTTP/1.1\r\nConnection: close\r\n${padding}\r\n`), /^HTTP\/1.1 431/);
  assert.match(await raw("POST /v1/search HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"), /^HTTP\/1.1 400/);
});

test("past the limit of open searches the answer is 503, and health checks still pass", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { frontend: { max_open_searches: 3 }, retailers: { a: shop.retailer() } });
  const held = times(3, (i) => system.search({ q: `mug ${i}` }));
  await until(() => shop.calls.length === 3);
  const refused = await system.get("/v1/search", { q: "mug" });
  assert.deepEqual([refused.status, refused.headers.get("connection")], [503, null]);
  assert.equal((await system.get("/readyz")).status, 200);
  released.open();
  assert.ok((await Promise.all(held)).every((result) => result.complete));
});

test("one correlation ID runs through the logs of all three processes", async (t) => {
  const system = await deploy(t, { files, log: { level: "debug", format: "json" }, retailers: { a: feed("a.csv") } });
  const { search_id } = await system.search({ q: 'kettle "1"\nforged' });
  for (const each of [system.frontend, system.brokers[0], system.worker]) {
    await until(() =>
      each.stderr
        .trim()
        .split("\n")
        .map(JSON.parse)
        .some((line) => line.search_id === search_id),
    );
  }
});
