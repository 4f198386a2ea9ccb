import assert from "node:assert/strict";
import { closeSync, openSync, renameSync, rmSync, symlinkSync, writeSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { configure, deploy, feed, metric, statuses, toToml } from "../support/deployment.js";
import { echo, echoAt, startShop } from "../support/shop.js";
import { childrenOf, commandOf, defer, freePort, isAlive, output, PRICEBUSTER, start } from "../support/system.js";
import { gate, times, until } from "../support/wait.js";

const list = (price) => `title,price\nPike Kettle,${price}\n`;
const files = { "a.csv": list("30.00"), "b.csv": list("20.00") };
const kettle = { q: "pike kettle" };

const rewrite = (system, changes) => system.write({ "pricebuster.toml": toToml({ ...system.sections, ...changes }) });
const overview = async (system) => (await system.get("/v1/retailers")).json();
const asked = async (system) => Object.keys(statuses(await system.search(kettle))).join();
const bestIs = (system, amount, query = kettle) =>
  until(async () => (await system.search(query)).best.total.amount === amount);

async function startUp(t, settings) {
  const system = await configure(t, settings);
  const admin = `127.0.0.1:${await freePort()}`;
  system.up = system.launch("up", "--admin-listen", admin);
  system.admin = `http://${admin}`;
  await system.ready();
  return system;
}

/** Searches without pause. The function that it returns stops them, and asserts that every answer was complete. */
function keepSearching(t, system) {
  let isOver = false;
  let count = 0;
  const faults = [];
  const clients = times(2, async () => {
    for (; !isOver; count++) {
      const result = await system.search(kettle).catch((error) => ({ retailers: String(error) }));
      if (!result.complete || !result.best) faults.push(JSON.stringify(result.retailers));
    }
  });
  const stop = () => ((isOver = true), Promise.all(clients));
  defer(t, stop);
  return async () => {
    await stop();
    assert.deepEqual(faults.slice(0, 3), []);
    assert.ok(count > 10);
  };
}

for (const [how, launch] of [
  ["under up", startUp],
  ["in separate processes", (t, settings) => deploy(t, { ...settings, brokers: 2 })],
]) {
  test(`retailers are added, changed, switched off and removed ${how}, and every search stays complete`, async (t) => {
    const loaded = gate();
    const slowFeed = await startShop(t, async () => (await loaded, list("20.00")));
    const shop = await startShop(t, async (call) => (await sleep(50), echoAt(call, "25.00")));
    const a = feed("a.csv");
    const system = await launch(t, { files, retailers: { a } });
    const finish = keepSearching(t, system);

    const b = feed(`${slowFeed.url}/b.csv`);
    const c = shop.retailer({ rate_limit: ["1000/s"] });
    rewrite(system, { retailers: { a, b, c } });
    await until(async () => (await asked(system)) === "a,c" && slowFeed.calls.length > 0);
    await until(async () => (await overview(system)).starting.join() === "b");
    loaded.open();
    await bestIs(system, "20.00");

    rewrite(system, { retailers: { a, b: { ...b, discount_percent: 50 }, c: { ...c, enabled: false } } });
    await bestIs(system, "10.00");
    await until(async () => (await asked(system)) === "a,b");
    await until(async () => (await overview(system)).disabled.join() === "c");

    rewrite(system, { retailers: { c, a } });
    await until(async () => (await asked(system)) === "a,c");
    // The worker and the broker let the removed one go some seconds later, and no front end may then miss it.
    const brokerMetrics = `${system.admin ?? system.brokers[0].url}/metrics`;
    await until(async () => !(await (await fetch(brokerMetrics)).text()).includes('retailer="b"'));
    await finish();
    if (system.up) await until(() => childrenOf(system.up.pid).length === 4);
  });
}

test("unchanged retailers keep their catalogue, cache and quota; a changed one drops its cache", async (t) => {
  const download = await startShop(t, () => list("30.00"));
  const shop = await startShop(t, (call) => echoAt(call, call.path === "/new" ? "5.00" : "10.00"));
  const retailers = {
    list: feed(`${download.url}/list.csv`),
    same: shop.retailer({ cache_s: 600, rate_limit: ["1/h"] }, "/same"),
    changed: shop.retailer({ cache_s: 600, rate_limit: ["2/h"] }, "/old"),
  };
  const system = await deploy(t, { retailers });
  await system.search(kettle);
  const changed = { ...retailers.changed, url: retailers.changed.url.replace("old", "new") };
  rewrite(system, { retailers: { ...retailers, list: { ...retailers.list, label: "The list" }, changed } });
  await bestIs(system, "5.00");
  await until(async () => (await system.retailers()).list.label === "The list");

  assert.deepEqual(shop.calls.map(({ path }) => path).sort(), ["/new", "/old", "/same"]);
  assert.equal(system.worker.stderr.match(/: loaded /g).length, 1);
  const other = statuses(await system.search({ q: "mug" }));
  assert.deepEqual(other, { changed: "rate_limited", list: "ok", same: "rate_limited" });
});

test("a changed feed answers from its old copy until the new one has loaded, and then says if that failed", async (t) => {
  const released = gate();
  const download = await startShop(t, async () => (await released, list("12.00")));
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  rewrite(system, { retailers: { a: feed(`${download.url}/a.csv`) } });
  await until(() => download.calls.length > 0);
  assert.equal((await system.search(kettle)).best.total.amount, "30.00");
  released.open();
  await bestIs(system, "12.00");

  download.close();
  rewrite(system, { retailers: { a: feed(`${download.url}/other.csv`) } });
  await until(async () => (await system.search(kettle)).best === null);
  assert.ok((await system.retailers()).a.last_error);
});

test("calls in flight end as they began, and no later search shares one that has old settings", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) =>
    call.path === "/new" ? echoAt(call, "5.00") : (await released, echo(call)),
  );
  const patient = { timeout_ms: 60_000 };
  const system = await deploy(t, { retailers: { changed: shop.retailer(patient), removed: shop.retailer(patient) } });
  const open = system.search(kettle);
  await until(() => shop.calls.length === 2);
  rewrite(system, { retailers: { changed: shop.retailer(patient, "/new") } });
  await until(async () => !(await system.retailers()).removed);
  await until(async () => (await system.search({ ...kettle, deadline_ms: 1000 })).best.total.amount === "5.00", 20_000);
  released.open();
  assert.deepEqual(statuses(await open), { changed: "ok", removed: "ok" });
});

test("a worker that lets a retailer go first leaves no front end incomplete, and a dead one can be removed", async (t) => {
  const retailers = { a: feed("a.csv"), b: feed("b.csv"), c: feed("b.csv") };
  const system = await configure(t, { files, retailers });
  const writeOwn = (own) => system.write({ "worker.toml": toToml({ ...system.sections, retailers: own }) });
  writeOwn({ a: retailers.a, b: retailers.b });
  await system.launchWatched("broker");
  system.launch("frontend");
  const doomed = system.launch("worker", "--retailer", "c");
  start(t, PRICEBUSTER, ["worker", "--config", join(system.folder, "worker.toml")]);
  await system.ready();

  writeOwn({ a: retailers.a });
  await until(async () => (await asked(system)) === "a,c");
  await doomed.stop("SIGKILL");
  await until(async () => statuses(await system.search(kettle)).c === "unavailable");
  rewrite(system, { retailers: { a: retailers.a, mine: { kind: "external" } } });
  const later = await system.launchFrontend();
  for (const frontend of [system, later]) {
    await until(async () => (await asked(frontend)) === "a,mine");
    assert.deepEqual(statuses(await frontend.search(kettle)), { a: "ok", mine: "unavailable" });
  }
});

test("a bad file is refused with its line, also for a child that is restarted meanwhile", async (t) => {
  const system = await startUp(t, { files, retailers: { a: feed("a.csv") } });
  const good = toToml(system.sections);
  const line = good.split("\n").length + 2;
  // Only a worker needs the variable, but no process may take the file.
  system.write({ "pricebuster.toml": `${good}[retailers.b]\nkind = "feed"\nsource = "\${PB_UNSET}"\n` });
  const refusal = new RegExp(`pricebuster\\.toml:${line}: .*PB_UNSET`);
  assert.match(await until(async () => (await overview(system)).configuration.error), refusal);
  await until(() => refusal.test(system.up.stderr));
  assert.equal(await system.metric("config_refused "), 1);

  const children = childrenOf(system.up.pid);
  for (const pid of children) process.kill(pid, "SIGKILL");
  await until(() => !children.some(isAlive));
  await bestIs(system, "30.00");
  assert.equal(await asked(system), "a");
  assert.match((await overview(system)).configuration.error, refusal);
  assert.equal(system.up.stderr.match(/refused the changed/g).length, 1);

  rmSync(system.config);
  await until(async () => /cannot read/.test((await overview(system)).configuration.error));
  system.write({ "pricebuster.toml": "" });
  await until(async () => /is empty/.test((await overview(system)).configuration.error));
  system.write({ "pricebuster.toml": good });
  await until(async () => (await metric(system.admin, "config_refused")) === 0);
});

test("a setting that needs a restart says so and keeps its value, while the rest is taken up", async (t) => {
  const system = await startUp(t, { files, retailers: { a: feed("a.csv") } });
  rewrite(system, {
    broker: { endpoints: [`tcp://127.0.0.1:${await freePort()}`] },
    retailers: { a: feed("a.csv"), b: feed("b.csv") },
  });
  await bestIs(system, "20.00");
  assert.deepEqual((await overview(system)).configuration.needs_restart, ["broker.endpoints"]);
  assert.match(system.up.stderr, /need a restart.*broker\.endpoints/);
  assert.equal(await system.metric("config_needs_restart "), 1);
});

test("keys are added and revoked, keep their counts, and removing the last does not open the API", async (t) => {
  const [old, kept] = ["old-secret-0123", "kept-secret-0123"];
  const api_keys = { old: { key: old }, kept: { key: kept, rate_limit: ["1/h"] } };
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") }, frontend: { api_keys } });
  const status = async (key) =>
    (await system.get("/v1/search", kettle, { headers: key ? { Authorization: `Bearer ${key}` } : {} })).status;
  assert.equal(await status(kept), 200);
  const { listen } = system.sections.frontend;
  rewrite(system, { frontend: { listen, api_keys: { kept: api_keys.kept, fresh: { key: "fresh-secret-0123" } } } });
  await until(async () => (await status(old)) === 401);
  assert.deepEqual([await status(kept), await status("fresh-secret-0123")], [429, 200]);

  rewrite(system, { frontend: { listen } });
  await until(async () => (await status("fresh-secret-0123")) === 401);
  assert.equal(await status(), 401);
  await until(() => /need a restart.*frontend\.api_keys/.test(system.frontend.stderr));
});

test("search settings and exchange rates are taken up, and a file without rates is refused", async (t) => {
  const today = new Date().toISOString().slice(0, 10);
  const rates = (dollar) => `<Cube><Cube time="${today}"><Cube currency="USD" rate="${dollar}"/></Cube></Cube>`;
  const bank = await startShop(t, () => rates("3"));
  const system = await deploy(t, {
    files: { ...files, "rates.xml": rates("2") },
    retailers: { a: feed("a.csv") },
  });
  const change = (search) => rewrite(system, { search: { deadline_ms: 30_000, currency: "USD", ...search } });
  change({ rates: "rates.xml" });
  await bestIs(system, "60.00");
  change({ rates: bank.url });
  await bestIs(system, "90.00");
  change({ rates: bank.url, currency: "UAH", extra_rates: { UAH: "50" } });
  await bestIs(system, "1500.00");
  change({ rates: "a.csv" });
  await until(async () => /search\.rates/.test((await overview(system)).configuration.error));
  await bestIs(system, "1500.00");
});

test("a watcher takes up a new channel", async (t) => {
  const hook = await startShop(t, () => "");
  const system = await startUp(t, { files, retailers: { a: feed("a.csv") }, store: { url: "sqlite:store.db" } });
  rewrite(system, { channels: { hook: { kind: "webhook", url: hook.url } } });
  await until(async () => (await metric(system.admin, "config_reloads_total")) === 4);
  const body = JSON.stringify({ search: kettle, channels: ["hook"], alert: { below: "99" } });
  assert.equal((await system.get("/v1/watches", {}, { method: "POST", body })).status, 201);
  await until(() => hook.calls.length > 0);
  assert.equal(JSON.parse(hook.calls[0].body).type, "price.below");
});

test("a swapped link, as in a ConfigMap, is a change", async (t) => {
  const system = await configure(t, { files, retailers: { a: feed("a.csv") } });
  const inFolder = (name) => join(system.folder, name);
  system.write({
    "..1/pricebuster.toml": toToml(system.sections),
    "..2/pricebuster.toml": toToml({ ...system.sections, retailers: { a: feed("b.csv") } }),
  });
  rmSync(system.config);
  symlinkSync("..1", inFolder("..data"));
  symlinkSync("..data/pricebuster.toml", system.config);
  system.launch("up");
  await bestIs(system, "30.00");
  symlinkSync("..2", inFolder("..data_tmp"));
  renameSync(inFolder("..data_tmp"), inFolder("..data"));
  await bestIs(system, "20.00");
});

test("a file that is still being written is left alone, but SIGHUP reads it at once", async (t) => {
  const system = await startUp(t, { files, retailers: { a: feed("a.csv") } });
  const { retailers, ...rest } = system.sections;
  const file = openSync(system.config, "w");
  defer(t, () => closeSync(file));
  // A valid file, in which no retailer is left.
  writeSync(file, toToml(rest));
  // Nothing shows that it was looked at, so this waits for several looks.
  await sleep(1500);
  assert.equal(await system.metric("config_reloads_total"), 0);

  writeSync(file, toToml({ retailers: { ...retailers, b: feed("b.csv") } }));
  system.up.signal("SIGHUP");
  await until(async () => (await asked(system)) === "a,b", 20_000);
  for (const pid of childrenOf(system.up.pid)) process.kill(pid, "SIGHUP");
  await bestIs(system, "20.00");
  assert.equal(await metric(system.admin, "child_restarts_total"), 0);
});

test("SIGHUP from a terminal that closes stops up and its children", async (t) => {
  const system = await configure(t, { files, retailers: { a: feed("a.csv") } });
  const terminal = start(t, "script", ["-qc", 'exec "$PROGRAM" up --config "$CONFIG"', "/dev/null"], {
    stdio: "pipe",
    env: { PROGRAM: PRICEBUSTER, CONFIG: system.config, SHELL: "/bin/sh" },
  });
  await system.ready();
  const [up] = childrenOf(terminal.pid);
  const processes = [up, ...childrenOf(up)];
  defer(t, () => isAlive(up) && process.kill(up));
  process.kill(up, "SIGHUP");
  await until(() => terminal.stdout.includes("is the one in force"));
  await terminal.stop("SIGKILL");
  await until(() => !processes.some(isAlive));
});

test("a retailer whose datasource changes asks the new database", async (t) => {
  const retailers = {
    erp: { kind: "sql", datasource: "main", currency: "EUR", statement: "SELECT title, price FROM offers" },
  };
  const datasources = (name) => ({ main: { url: `sqlite:${name}.db` } });
  const system = await configure(t, { retailers, datasources: datasources("old") });
  for (const [name, price] of Object.entries({ old: 30, new: 20 })) {
    const statement = `CREATE TABLE offers AS SELECT 'Pike Kettle' AS title, ${price} AS price`;
    await output(t, "sqlite3", [join(system.folder, `${name}.db`), statement]);
  }
  system.launch("up");
  await bestIs(system, "30.00");
  rewrite(system, { datasources: datasources("new") });
  await until(async () => (await system.search(kettle)).best.total.amount === "20.00", 30_000);
});

test("up serves the metrics of all its children, and says which of them is frozen", async (t) => {
  const system = await startUp(t, { files, retailers: { a: feed("a.csv"), b: feed("b.csv") } });
  await system.search(kettle);
  const of = (prefix) => system.metric(prefix);
  assert.equal(await of('searches_total{result="complete"} '), 1);
  assert.equal(await of('feed_offers{retailer="b",process="worker 1.0"}'), 1);
  assert.equal(await of('workers{retailer="a",process="broker 0"}'), 1);

  const worker = childrenOf(system.up.pid).find((pid) => commandOf(pid).includes("--retailer=b"));
  process.kill(worker, "SIGSTOP");
  defer(t, () => process.kill(worker, "SIGCONT"));
  assert.equal(await of("child_up"), 3);
  process.kill(worker, "SIGCONT");
  await until(async () => (await of("child_up")) === 4);

  process.kill(
    childrenOf(system.up.pid).find((pid) => commandOf(pid).includes("frontend")),
    "SIGKILL",
  );
  await until(async () => (await of('child_restarts_total{child="frontend"')) === 1);
});
