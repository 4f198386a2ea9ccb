import assert from "node:assert/strict";
import { test } from "node:test";
import { check, configure, deploy, feed, statuses, toToml } from "../support/deployment.js";
import { PRICEBUSTER, run } from "../support/system.js";
import { times, until } from "../support/wait.js";

const list = (rows, more = "") => `title,price\n${times(rows, (i) => `Kettle K${i},10.00\n`).join("")}${more}`;

test("a feed that is empty, or whose rows are all rejected, is failing", async (t) => {
  const files = { "empty.csv": list(0), "bad.csv": list(0, "Lamp,ask\nMug,soon\nPan,\n"), "good.csv": list(2) };
  const retailers = { empty: feed("empty.csv"), bad: feed("bad.csv"), good: feed("good.csv") };
  const system = await deploy(t, { files, retailers });
  const { empty, bad, good } = await system.retailers();
  assert.deepEqual([empty.state, bad.state, good.state], ["failing", "failing", "ready"]);
  assert.deepEqual([bad.offers, bad.rejected, bad.rejections.map(({ count }) => count)], [0, 3, [2, 1]]);
  assert.ok(bad.retry_at && bad.last_error_at);
  assert.ok(good.offers === 2 && Math.abs(Date.parse(good.loaded_at) - Date.now()) < 120_000);

  for (const name of ["empty", "bad"]) {
    const { exit, status } = await check(t, retailers[name], { files });
    assert.deepEqual([exit, status], [1, "error"], name);
  }
  system.write({ "bad.csv": list(1) });
  await until(async () => (await system.retailers()).bad.state === "ready");
});

test("a feed that shrinks by more than half is held back, unless the setting allows it", async (t) => {
  const retailers = { guarded: feed("a.csv"), trusting: feed("a.csv", { keep_at_least_percent: 0 }) };
  const system = await deploy(t, { files: { "a.csv": list(100) }, retailers });
  system.write({ "a.csv": list(49) });
  const { guarded } = await until(async () => {
    const now = await system.retailers();
    return now.trusting.offers === 49 && now.guarded.state === "stale" && now;
  });
  assert.equal(guarded.offers, 100);
  assert.equal(await system.metric("retailer_stale"), 1);
  assert.match(guarded.last_error, /from 100 offers to 49/);
  system.write({ "a.csv": list(50) });
  await until(async () => (await system.retailers()).guarded.offers === 50);
});

test("an external retailer without its worker makes a result incomplete", async (t) => {
  const retailers = { a: feed("a.csv"), mine: { kind: "external" } };
  const system = await configure(t, { files: { "a.csv": list(1) }, retailers });
  for (const role of ["broker", "worker", "frontend"]) system.launch(role);
  await system.workersAre("a", 1);
  const result = await system.search({ q: "kettle" });
  assert.deepEqual([result.complete, statuses(result)], [false, { a: "ok", mine: "unavailable" }]);
  assert.equal(await system.metric('retailer_workers{retailer="mine"}'), 0);
});

test("log.searches leaves a line for each search, and empty ones are counted", async (t) => {
  const system = await deploy(t, {
    files: { "a.csv": list(1) },
    retailers: { a: feed("a.csv") },
    log: { searches: true },
  });
  for (const q of ["kettle", "teapot"]) await system.search({ q });
  await until(() => /query=kettle offers=1 winner="a 10.00 EUR".* slowest=a/.test(system.frontend.stderr));
  await until(() => /query=teapot offers=0/.test(system.frontend.stderr));
  assert.equal(await system.metric("empty_searches_total"), 1);
});

test("check starts with a summary and the terms, counts rejections, and lists all only when asked", async (t) => {
  const files = { "a.csv": list(30, "Lamp,ask\nMug,soon\n") };
  const { config } = await configure(t, { files, retailers: { a: feed("a.csv", { shipping: "4.95" }) } });
  const printed = async (...flags) => (await run(t, PRICEBUSTER, ["check", "--config", config, "a", ...flags])).stdout;
  const brief = await printed();
  assert.match(brief, /^30 offers, 2 rejected.*\nTerms: in EUR, shipping 4\.95\n/);
  assert.match(brief, / 2 +line 32 \(Lamp\): the price "ask"[^]*and 10 more; --all/);
  const all = await printed("--all");
  assert.equal(all.match(/Kettle K/g).length, 30);
  assert.match(all, /line 33 +Mug/);
});

test("the API gives each retailer's terms and rejected rows, but not those of another key's retailers", async (t) => {
  const [staff, customer] = ["staff-secret-0123", "customer-secret-0123"];
  const terms = { shipping: { DE: "4.9", "*": "9.90" }, free_shipping_from: 50, add_tax_percent: 19 };
  const system = await deploy(t, {
    files: { "a.csv": list(1, "Lamp,ask\nMug,soon\n") },
    frontend: { api_keys: { staff: { key: staff }, customer: { key: customer, retailers: ["a"] } } },
    retailers: { a: feed("a.csv", terms), secret: feed("a.csv") },
  });
  const ask = (key, path) => system.get(`/v1/retailers${path}`, {}, { headers: { Authorization: `Bearer ${key}` } });
  assert.deepEqual((await system.retailers()).a.terms, {
    currency: "EUR",
    prices_are: "net",
    terms_are: "gross",
    add_tax_percent: "19",
    shipping: "9.90",
    shipping_by_country: { DE: "4.90" },
    free_shipping_from: "50.00",
  });
  const { offers, rejected, rejections } = await (await ask(customer, "/a/rejected")).json();
  assert.deepEqual([offers, rejected, rejections[0].count], [1, 2, 2]);
  assert.match(rejections[0].example, /line 3 \(Lamp\)/);

  assert.equal((await ask(staff, "/secret/rejected")).status, 200);
  assert.equal((await ask("wrong", "/a/rejected")).status, 401);
  const [hidden, unknown] = [await ask(customer, "/secret/rejected"), await ask(customer, "/nobody/rejected")];
  assert.deepEqual([hidden.status, await hidden.text()], [404, await unknown.text()]);

  const off = { ...system.sections.retailers, secret: feed("a.csv", { enabled: false }) };
  system.write({ "pricebuster.toml": toToml({ ...system.sections, retailers: off }) });
  await until(async () => (await (await ask(staff, "")).json()).disabled.length === 1);
  assert.doesNotMatch(await (await ask(customer, "")).text(), /secret|configuration/);
});
