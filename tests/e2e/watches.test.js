import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, deploy } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { PRICEBUSTER, run } from "../support/system.js";
import { gate, until } from "../support/wait.js";
import { HEADPHONES, startStockedShop, startStore, STORES, summary, watchClient } from "../support/watches.js";

const search = { q: "orbit x2 headphones" };

async function deployWatching(t, kind, more = {}) {
  const [store, a, b] = await Promise.all([
    startStore(t, kind),
    startStockedShop(t, "299.00"),
    startStockedShop(t, "310.00"),
  ]);
  const retailers = { a: a.retailer(), b: b.retailer(), ...more.retailers };
  const system = await deploy(t, { store: store.settings, ...more, retailers });
  return { system, a, b, api: watchClient(system.url), sql: (statement) => store.sql(system, statement) };
}

for (const kind of STORES) {
  test(`${kind}: a month of trouble gives each true alert once, and nothing else`, async (t) => {
    const delivered = [];
    const killed = gate();
    const hook = await startShop(t, async (call, response) => {
      if (hook.calls.length === 1) return withStatus(response, 503);
      // The watcher dies while this attempt is under way.
      if (hook.calls.length === 2) return void (await killed);
      delivered.push({ id: call.headers["webhook-id"], ...JSON.parse(call.body) });
      return "";
    });
    const { system, a, b, api, sql } = await deployWatching(t, kind, {
      channels: { hook: { kind: "webhook", url: hook.url } },
    });
    const watcher = system.launch("watcher");
    const alert = { below: "250.00", drop_percent: 10, lowest_in_days: 90, back_in_stock: true };
    const watch = await api.add({ search, alert, channels: ["hook"] });
    const other = await api.add({ search, channels: ["hook"] });
    await until(async () => (await api.list()).every((each) => each.checked_at));
    const day = async (change) => {
      change();
      await api.check(other);
      return api.check(watch);
    };

    for (const misread of ["0.01", "29.90", "2990.00"]) {
      assert.equal((await day(() => a.sells(misread))).best.retailer, "b");
      await day(() => a.sells("299.00"));
    }
    await day(() => a.items.push({ id: "case", title: `Case for ${HEADPHONES}`, price: "120.00" }));
    await day(() => b.sells("199.00", { availability: "out_of_stock" }));
    assert.deepEqual(await api.alerts(), []);
    await day(() => a.sells("265.00"));
    const failed = await until(async () => (await api.alerts())[0].deliveries.find((each) => each.error));
    assert.deepEqual([failed.state, failed.error], ["pending", "HTTP 503"]);
    await until(() => hook.calls.length === 2);
    await watcher.stop("SIGKILL");
    killed.open();
    system.launch("watcher");
    await sql("UPDATE deliveries SET next_attempt_at = 1");

    await day(() => b.sells("310.00"));
    for (let days = 0; days < 4; days++) assert.match((await day(() => (a.items = null))).problem, /^a: /);
    a.sells("265.00");
    await until(async () => !(await api.check(watch)).problem);
    await day(() => b.sells("240.00"));
    await day(() => (b.items = []));
    await day(() => b.sells("240.00"));

    const expected = ["price.drop a 265.00", "source.broken a", "source.recovered a", "price.below b 240.00"];
    await until(async () => (await api.alerts()).every((each) => each.deliveries[0].state === "delivered"));
    const alerts = await api.alerts();
    assert.deepEqual(alerts.map(summary), expected);
    assert.deepEqual(delivered.map(({ id }) => id).sort(), alerts.map(({ id }) => id).sort());
    assert.equal(new Set(hook.calls.slice(0, 2).map((call) => call.headers["webhook-id"])).size, 1);
    assert.equal(
      alerts[3].message,
      `${HEADPHONES} is under your target of 250.00 EUR.\n` +
        `At b it costs 240.00 EUR delivered. The best price was 265.00 EUR.\n${b.url}/x2`,
    );
    assert.deepEqual(
      (await api.history(watch)).filter((point) => point.startsWith("b")),
      ["b priced 310.00", "b out_of_stock 199.00", "b priced 310.00", "b priced 240.00", "b gone", "b priced 240.00"],
    );
  });

  test(`${kind}: a watch is edited, paused, corrected, exported and removed`, async (t) => {
    const { a, api, sql } = await deployWatching(t, kind);
    const watch = await api.add({ search, alert: { lowest_in_days: 30 } });
    assert.deepEqual([watch.name, watch.currency, watch.best, watch.every_s], [search.q, null, null, 21600]);
    assert.equal((await api.check(watch)).currency, "EUR");
    const refused = await api.send("PATCH", `/watches/${watch.id}`, { search: { ...search, currency: "USD" } });
    assert.deepEqual([refused.status, refused.body.parameter], [400, "search.currency"]);
    const checkAt = (price, more) => (a.sells(price, more), api.check(watch));

    // A removed point no longer stands in the way of a true lowest price.
    await checkAt("150.00");
    await checkAt("299.00");
    await checkAt("280.00");
    const bad = (await api.points(watch)).find((point) => point.total.amount === "150.00");
    assert.equal((await api.send("DELETE", `/watches/${watch.id}/history/${bad.id}`)).status, 204);
    assert.equal((await api.send("DELETE", `/watches/${watch.id}/history/${bad.id}`)).status, 404);
    await checkAt("270.00", { id: "=1+1" });
    assert.deepEqual((await api.alerts()).map(summary), ["price.lowest a 150.00", "price.lowest a 270.00"]);

    assert.equal((await api.change(watch, { reject: [{ retailer: "a", id: "=1+1" }] })).best, null);
    assert.equal((await api.check(watch)).best.retailer, "b");
    const csv = await api.call("GET", `/watches/${watch.id}/history?format=csv`);
    assert.match(csv, /^id,observed_at,retailer,offer_id,state,total,/);
    assert.match(csv, /,a,'=1\+1,suspect,270.00,,EUR,\r\n/);

    a.items = [{ id: "odd", title: "Orbit listening set", price: "200.00", shipping: "0" }];
    await api.change(watch, { accept: [{ retailer: "a", id: "odd" }] });
    assert.equal((await api.check(watch)).best.id, "odd");

    const paused = await api.change(watch, { paused: true, alert: { below: 9.5 } });
    assert.deepEqual([paused.next_check_at, paused.alert], [null, { below: "9.50", lowest_in_days: 30 }]);
    assert.deepEqual((await api.history(watch)).slice(-2), ["a unreadable", "b unreadable"]);
    assert.ok((await api.change(watch, { ...paused, paused: false })).next_check_at);

    const first = await api.call("GET", `/watches/${watch.id}/history?limit=2`);
    const rest = await api.points(watch, `?after=${first.next_after}`);
    assert.deepEqual([...first.points, ...rest], await api.points(watch));
    assert.deepEqual(await api.points(watch, "?since=2200-01-01"), []);

    assert.equal((await api.send("DELETE", `/watches/${watch.id}`)).status, 204);
    assert.deepEqual([await api.list(), await sql("SELECT count(*) FROM points")], [[], "0"]);
  });

  test(`${kind}: a chart gets few points of a long history, with its lowest and its start`, async (t) => {
    const { api, sql } = await deployWatching(t, kind);
    const watch = await api.add({ search, paused: true });
    await api.check(watch);
    const now = Math.floor(Date.now() / 1000);
    await sql(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
      INSERT INTO points SELECT '${watch.id}', i - 5001, ${now} - (5001 - i) * 60, 'a', 'a', 'x, 2', 'priced',
      CASE i WHEN 4321 THEN '111' ELSE '300' END, NULL, CASE i WHEN 4321 THEN 111 ELSE 300 END FROM n`);
    const since = new Date((now - 2000 * 60) * 1000);
    const points = await api.points(watch, `?samples=50&since=${since.toISOString().slice(0, 19)}Z`);
    assert.ok(points.length >= 50 && points.length <= 53, `${points.length} points`);
    assert.deepEqual(points[9], { ...points[0], id: points[9].id, observed_at: points[9].observed_at });
    assert.ok(new Date(points[0].observed_at) < since);
    const totals = new Set(points.map((point) => point.total.amount));
    assert.deepEqual([...totals].sort(), ["111.00", "299.00", "300.00", "310.00"]);
  });
}

test("an alert waits for a second, fresh read that agrees", async (t) => {
  const prices = ["299.00", "200.00", "299.00", "200.00", "200.00"];
  const flaky = await startShop(t, () => ({ items: [{ id: "1", title: HEADPHONES, price: prices.shift() }] }));
  const { api } = await deployWatching(t, "SQLite", { retailers: { c: flaky.retailer({ cache_s: 600 }) } });
  const watch = await api.add({ search: { ...search, retailers: ["c"] }, alert: { below: "250" } });
  await api.check(watch);
  await api.check(watch);
  assert.deepEqual([await api.alerts(), await api.history(watch)], [[], ["c priced 299.00"]]);
  await api.check(watch);
  assert.match((await api.alerts())[0].message, /200.00 EUR plus shipping, which is not stated/);
});

test("a watch of pages follows each page and the other retailers, and tells which page broke", async (t) => {
  const prices = { "/one": "280.00", "/two": "290.00" };
  const site = await startShop(t, ({ path }, response) => {
    const offers = { "@type": "Offer", price: prices[path], priceCurrency: "EUR" };
    const product = JSON.stringify({ "@type": "Product", name: HEADPHONES, offers });
    response.setHeader("Content-Type", "text/html");
    return prices[path] ? `<script type="application/ld+json">${product}</script>` : "<p>We have a new look!</p>";
  });
  const web = { kind: "links", allow_private: true, rate_limit: [] };
  const { api } = await deployWatching(t, "SQLite", { retailers: { web } });
  const [one, two] = [`${site.url}/one`, `${site.url}/two`];
  const watch = await api.add({ urls: [one, two], alert: { below: "250" } });
  await api.check(watch);
  assert.deepEqual((await api.history(watch)).sort(), [
    "a priced 299.00",
    "b priced 310.00",
    "web priced 280.00",
    "web priced 290.00",
  ]);

  prices["/one"] = null;
  for (let turn = 0; turn < 4; turn++) await api.check(watch);
  prices["/one"] = "240.00";
  assert.equal((await api.check(watch)).best.url, one);
  const alerts = await api.alerts();
  assert.deepEqual(alerts.map(summary), ["source.broken web", "price.below web 240.00", "source.recovered web"]);
  assert.equal(alerts[0].data.url, one);
  assert.deepEqual((await api.history(watch)).slice(4), ["web unreadable", "web priced 240.00"]);

  const mixed = await api.add({ search: { ...search, retailers: "b" }, urls: [two] });
  await api.check(mixed);
  assert.deepEqual((await api.history(mixed)).sort(), ["b priced 310.00", "web priced 290.00"]);
});

test("a bad watch is refused with the field at fault", async (t) => {
  const { api } = await deployWatching(t, "SQLite", { watches: { max_count: 1 } });
  for (const [watch, field] of [
    [{}, "search"],
    [{ search: { currency: "EUR" } }, "search"],
    [{ search, evry_s: 600 }, "evry_s"],
    [{ search, every_s: 59 }, "every_s"],
    [{ search, every_s: 1e9 }, "every_s"],
    [{ search: { ...search, quantity: 0 } }, "search.quantity"],
    [{ search: { ...search, retailers: ["nobody"] } }, "search.retailers"],
    [{ search: { q: { nested: 1 } } }, "search.q"],
    [{ search, urls: ["file:///etc/passwd"] }, "urls"],
    [{ search, channels: ["https://hooks.example"] }, "channels"],
    [{ search, reject: ["x2"] }, "reject"],
    [{ search, alert: { below: "2,50" } }, "alert.below"],
    [{ search, alert: { below: "1e-30" } }, "alert.below"],
    [{ search, alert: { drop_percent: 100 } }, "alert.drop_percent"],
    [{ search, alert: { belo: "1" } }, "alert.belo"],
    ["[]", undefined],
    ["{", undefined],
  ]) {
    const { status, body } = await api.send("POST", "/watches", watch);
    assert.deepEqual([status, body.parameter], [400, field], JSON.stringify([watch, body]));
  }
  assert.equal((await api.send("POST", "/watches", { search })).status, 201);
  assert.match((await api.send("POST", "/watches", { search })).body.detail, /watches.max_count/);
  assert.equal((await api.send("GET", "/watches/%00")).status, 404);
});

test("without a store, the answer says how to get one", async (t) => {
  const system = await deploy(t, {});
  const { status, body } = await watchClient(system.url).send("POST", "/watches", { search });
  assert.deepEqual([status, /\[store\]/.test(body.detail)], [404, true]);
  assert.equal(await system.launch("watcher").exited, 2);
});

test("without keys, only the page's own site can change watches", async (t) => {
  const { system, api } = await deployWatching(t, "SQLite", { frontend: { cors_origins: ["*"] } });
  const { id } = await api.add({ search });
  for (const headers of [{ Origin: "https://other.example" }, { Origin: "null" }, { "Sec-Fetch-Site": "same-site" }]) {
    for (const [method, path] of [
      ["POST", "/watches"],
      ["PATCH", `/watches/${id}`],
      ["POST", `/watches/${id}/check`],
      ["DELETE", `/watches/${id}`],
    ])
      assert.equal((await api.send(method, path, { search }, headers)).status, 403);
  }
  assert.equal((await api.send("POST", "/watches", { search }, { Origin: system.url })).status, 201);
});

test("a key needs the scope, and sees only its own watches, over its own retailers", async (t) => {
  const [a, b] = await Promise.all([startStockedShop(t, "200.00"), startStockedShop(t, "240.00")]);
  const api_keys = {
    all: { key: "key-of-all", scopes: ["search", "watch"] },
    narrow: { key: "key-of-narrow", scopes: ["watch"], retailers: ["b"] },
    reader: { key: "key-of-reader" },
  };
  const retailers = { a: a.retailer(), b: b.retailer() };
  const system = await configure(t, { frontend: { api_keys }, store: { url: "sqlite:store.db" }, retailers });
  system.launch("up");
  const [all, narrow, reader] = Object.values(api_keys).map(({ key }) => watchClient(system.url, key));
  await until(async () => (await all.call("GET", "/retailers")).retailers.every((each) => each.workers));

  assert.equal((await watchClient(system.url).send("GET", "/watches")).status, 401);
  assert.equal((await reader.send("POST", "/watches", { search })).status, 403);
  assert.equal((await narrow.send("POST", "/watches", { search: { ...search, retailers: "a" } })).status, 400);
  const watch = await narrow.add({ search, alert: { below: "250" } });
  await until(async () => (await narrow.show(watch)).checked_at);
  assert.deepEqual((await narrow.alerts()).map(summary), ["price.below b 240.00"]);
  assert.deepEqual([await all.list(), await all.alerts()], [[], []]);
  for (const [method, rest] of [
    ["GET", ""],
    ["DELETE", ""],
    ["POST", "/check"],
    ["GET", "/history"],
    ["DELETE", "/history/1"],
  ])
    assert.equal((await all.send(method, `/watches/${watch.id}${rest}`)).status, 404);
  assert.equal((await all.send("PATCH", `/watches/${watch.id}`, { paused: true })).status, 404);
});

test("the command line adds, checks, lists and removes a watch", async (t) => {
  const { system, api } = await deployWatching(t, "SQLite");
  const watch = (...words) => run(t, PRICEBUSTER, ["watch", ...words, "--url", system.url]);
  const added = await watch(
    "add",
    "orbit",
    "x2",
    "headphones",
    "--below",
    "250",
    "--every-s",
    "3600",
    "--country",
    "DE",
  );
  assert.equal(added.status, 0, added.stderr);
  const [{ id, every_s, search: stored }] = await api.list();
  assert.deepEqual([every_s, stored], [3600, { ...search, country: "DE" }]);
  assert.match((await watch("check", id)).stdout, /299.00 EUR +a +below 250.00/);
  assert.equal(JSON.parse((await watch("list", "--json")).stdout).watches[0].id, id);
  assert.match((await watch("history", id)).stdout, /b +x2 +priced +310.00 EUR/);
  assert.equal((await watch("history", id, "--csv")).stdout.trim().split("\n").length, 3);
  const refused = await watch("add", "kettle", "--below", "cheap");
  assert.deepEqual([refused.status, /alert.below/.test(refused.stderr)], [2, true]);
  assert.equal((await watch("remove", id)).status, 0);
  assert.equal((await watch("remove", id)).status, 1);
  assert.equal((await watch("list")).stdout, "There are no watches.\n");
});
