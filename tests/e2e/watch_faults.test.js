import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { configure, deploy } from "../support/deployment.js";
import { startRelay } from "../support/relay.js";
import { echoAt, hang, startShop } from "../support/shop.js";
import { output, PRICEBUSTER, ROOT, start } from "../support/system.js";
import { times, until } from "../support/wait.js";
import {
  HEADPHONES,
  startStockedShop,
  startStore,
  storeFile,
  STORES,
  summary,
  watchClient,
} from "../support/watches.js";

const search = { q: HEADPHONES };
const watches = { min_every_s: 1, lease_s: 2 };

function seededRandom(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

for (const kind of STORES) {
  test(`${kind}: two watchers that are killed at random lose nothing and decide nothing twice`, async (t) => {
    const seed = Number(process.env.SEED ?? 4711);
    t.diagnostic(`SEED=${seed}`);
    const random = seededRandom(seed);
    const watchers = [];
    let kills = 0;
    let killsLeft = 0;
    // Kills come a moment after a call to the shop or the webhook, which is when a watcher has something to lose.
    async function perhapsKill() {
      if (killsLeft === 0 || random() > 0.2) return;
      killsLeft--;
      const [index, delay] = [Math.floor(random() * 2), random() * 40];
      await sleep(delay);
      watchers[index].signal("SIGKILL");
      watchers[index] = system.launch("watcher");
      kills++;
    }
    const killing = [];
    let price;
    const shop = await startShop(t, (call) => (killing.push(perhapsKill()), echoAt(call, price)));
    const hook = await startShop(t, () => (killing.push(perhapsKill()), ""));
    const store = await startStore(t, kind);
    const system = await deploy(t, {
      store: store.settings,
      watches,
      channels: { hook: { kind: "webhook", url: hook.url } },
      retailers: { shop: shop.retailer() },
    });
    const api = watchClient(system.url);
    const all = await Promise.all(
      times(12, (i) =>
        api.add({ search: { q: `kettle k${i}00` }, every_s: 1, alert: { drop_percent: 10 }, channels: ["hook"] }),
      ),
    );
    const prices = ["100.00", "80.00", "90.00", "70.00", "60.00", "99.00", "50.00"];
    for (price of prices) {
      if (watchers.length === 0) watchers.push(system.launch("watcher"), system.launch("watcher"));
      killsLeft = 4;
      await until(async () => (await api.list()).every(({ best }) => best?.total.amount === price));
    }
    killsLeft = 0;
    await Promise.all(killing);
    await until(async () => (await api.alerts()).every(({ deliveries }) => deliveries[0].state === "delivered"));

    assert.ok(kills >= 10, `only ${kills} kills`);
    const alerts = await api.alerts();
    for (const watch of all) {
      // A price that changes between a check's two reads is stored as suspect first.
      const history = (await api.history(watch)).filter((point) => !point.includes("suspect"));
      assert.deepEqual(
        history,
        prices.map((each) => `shop priced ${each}`),
      );
      assert.deepEqual(
        alerts.filter(({ watch_id }) => watch_id === watch.id).map(summary),
        ["80.00", "70.00", "60.00", "50.00"].map((each) => `price.drop shop ${each}`),
      );
    }
    assert.deepEqual(
      new Set(hook.calls.map((call) => call.headers["webhook-id"])),
      new Set(alerts.map(({ id }) => id)),
    );
  });

  test(`${kind}: a store of a newer release is refused untouched, and searches go on`, async (t) => {
    const [store, shop] = await Promise.all([startStore(t, kind), startStockedShop(t, "299.00")]);
    const system = await deploy(t, { store: store.settings, retailers: { shop: shop.retailer() } });
    const api = watchClient(system.url);
    await api.add({ search });
    await store.sql(system, "INSERT INTO pricebuster_migrations VALUES (999, 0)");
    const refused = await api.send("POST", "/watches", { search });
    assert.deepEqual([refused.status, /newer release/.test(refused.body.detail)], [503, true]);
    const watcher = system.launch("watcher");
    assert.deepEqual([await watcher.exited, /newer release/.test(watcher.stderr)], [2, true]);
    assert.equal(await store.sql(system, "SELECT count(*), max(revision) FROM watches"), "1|0");
    assert.equal((await system.search(search)).best.retailer, "shop");
  });

  test(`${kind}: a store of the first format opens, and its watch goes on where it was`, async (t) => {
    const [store, a, b] = await Promise.all([
      startStore(t, kind),
      startStockedShop(t, "240.00"),
      startStockedShop(t, "310.00"),
    ]);
    const hook = await startShop(t, () => "");
    const system = await deploy(t, {
      store: store.settings,
      channels: { hook: { kind: "webhook", url: hook.url } },
      retailers: { a: a.retailer(), b: b.retailer() },
    });
    mkdirSync(dirname(storeFile(system)), { recursive: true });
    await store.sql(
      system,
      readFileSync(`${ROOT}/tests/e2e/fixtures/store-format-1.sql`, "utf8").replace(/^--.*\n/gm, ""),
    );
    const api = watchClient(system.url);
    const [watch] = await api.list();
    assert.deepEqual([watch.name, watch.currency, watch.best.total.amount], ["Headphones", "EUR", "240.00"]);
    const before = await api.history(watch);
    assert.deepEqual(before, [
      "a priced 299.00",
      "b priced 310.00",
      "a suspect 2.99",
      "a priced 240.00",
      "b unreadable",
    ]);

    await api.check(watch);
    assert.deepEqual(await api.history(watch), [...before, "a unreadable", "a priced 240.00", "b priced 310.00"]);
    system.launch("watcher");
    await until(() => hook.calls.length === 3);
    const expected = ["price.below a 240.00", "source.broken b", "source.recovered b"];
    assert.deepEqual((await api.alerts()).map(summary), expected);
    assert.deepEqual(hook.calls.map((call) => summary(JSON.parse(call.body))).sort(), expected);
  });
}

test("after downtime a watch is checked once, and hung checks delay no other", async (t) => {
  const [store, shop, stuck] = await Promise.all([startStore(t), startStockedShop(t, "299.00"), startShop(t, hang)]);
  const system = await deploy(t, {
    store: store.settings,
    retailers: { shop: shop.retailer(), stuck: stuck.retailer({ timeout_ms: 600_000 }) },
  });
  const api = watchClient(system.url);
  for (let i = 0; i < 100; i++) await api.add({ search: { q: `kettle k${i}00`, retailers: "stuck" } });
  await store.sql(system, "UPDATE watches SET next_check_at = next_check_at - 1000000");
  const watch = await api.add({ search: { ...search, retailers: "shop" }, every_s: 3600 });
  await store.sql(system, "UPDATE watches SET next_check_at = next_check_at - 1000000");
  const watcher = await system.launchWatched("watcher");
  const checked = await until(async () => (await api.show(watch)).checked_at && api.show(watch));
  assert.ok(new Date(checked.next_check_at) - new Date(checked.checked_at) >= 3240_000);
  assert.equal(shop.calls.length, 1);
  assert.equal((await api.list()).filter((each) => each.checked_at).length, 1);
  assert.equal(await watcher.stop(), 0);
  assert.equal(await store.sql(system, "SELECT max(leased_until) FROM watches"), "0");
  stuck.close();
});

test("the store is private, and a full disk loses nothing and harms no search", async (t) => {
  const [store, shop] = await Promise.all([startStore(t), startStockedShop(t, "299.00")]);
  const system = await configure(t, { store: store.settings, watches, retailers: { shop: shop.retailer() } });
  for (const role of ["broker", "worker"]) system.launch(role);
  // Past its limit on a file's size, a process that ignores SIGXFSZ fails to write as it does on a full disk.
  const [frontend, watcher] = ["frontend", "watcher"].map((role) =>
    start(t, "sh", ["-c", 'trap "" XFSZ; exec "$@"', "sh", PRICEBUSTER, role, "--config", system.config]),
  );
  const limitFiles = (size) =>
    Promise.all([frontend, watcher].map(({ pid }) => output(t, "prlimit", [`--pid=${pid}`, `--fsize=${size}:`])));
  await system.ready();
  const api = watchClient(system.url);
  const watch = await api.add({ search, every_s: 1, alert: { below: "250" } });
  await until(async () => (await api.show(watch)).best);
  const folder = dirname(storeFile(system));
  for (const name of readdirSync(folder)) assert.equal(statSync(`${folder}/${name}`).mode & 0o77, 0, name);

  await limitFiles(0);
  shop.sells("240.00");
  await until(() => /the store fails/.test(watcher.stderr));
  assert.equal((await api.send("POST", "/watches", { search })).status, 503);
  assert.equal((await system.search(search)).best.total.amount, "240.00");
  await limitFiles("unlimited");
  await until(async () => (await api.alerts()).length > 0);
  assert.deepEqual(await api.history(watch), ["shop priced 299.00", "shop priced 240.00"]);
  assert.deepEqual([(await api.alerts()).length, await store.sql(system, "PRAGMA integrity_check")], [1, "ok"]);
});

test("a database that goes silent harms no search, and watching goes on when it is back", async (t) => {
  const [store, shop] = await Promise.all([startStore(t, "PostgreSQL"), startStockedShop(t, "299.00")]);
  const url = new URL(store.settings.url);
  const relay = await startRelay(t, `tcp://${url.host}`);
  url.port = new URL(relay.endpoint).port;
  const system = await deploy(t, { store: { url: url.href }, watches, retailers: { shop: shop.retailer() } });
  const watcher = await system.launchWatched("watcher");
  const api = watchClient(system.url);
  const watch = await api.add({ search, every_s: 1, alert: { below: "250" } });
  await until(async () => (await api.show(watch)).best);

  relay.outward = relay.inward = false;
  shop.sells("240.00");
  const refused = api.send("GET", "/watches");
  assert.equal((await system.search(search)).best.total.amount, "240.00");
  assert.equal(await watcher.metric("store_up"), 0);
  assert.match((await refused).body.detail, /does not answer/);
  relay.outward = relay.inward = true;
  await until(async () => (await api.alerts()).length > 0);
  assert.deepEqual(await api.history(watch), ["shop priced 299.00", "shop priced 240.00"]);
  assert.doesNotMatch(watcher.stderr + system.frontend.stderr, new RegExp(url.password));
});
