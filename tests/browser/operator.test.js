import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, deploy, feed, toToml } from "../support/deployment.js";
import { open, PHONE, press, shows } from "../support/page.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { times, until } from "../support/wait.js";

const files = { "a.csv": "title,price\nPike Kettle,30.00\nLark Lamp,ask\nWren Mug,soon\n" };

test("the Retailers view follows an outage, its recovery, a lost broker and a restart of the server", async (t) => {
  let isDown = true;
  const shop = await startShop(t, (call, response) => (isDown ? withStatus(response, 500) : echo(call)));
  const system = await deploy(t, {
    files,
    retailers: { a: feed("a.csv", { label: "Müller & Söhne" }), z: shop.retailer() },
  });
  const page = await open(t, system, "#retailers");
  await shows(page, "tbody tr", /Müller & Söhne.*1 offer, loaded just now.*2 rows like line 3 \(Lark Lamp\)/);
  assert.equal(await page.title(), "Retailers · Price Buster");

  await system.search({ q: "kettle" });
  await shows(
    page,
    "tbody tr:first-child",
    /^zFailing.*Error, just now: .*500.*began just now.*pricebuster check z.*\[retailers\.z\] in pricebuster\.toml/,
  );
  await page.locator("tbody tr:first-child th").selectText();
  await page.waitForResponse(/retailers/);
  await page.waitForResponse(/retailers/);
  assert.equal(await page.evaluate(() => String(getSelection()).trim()), "z");

  isDown = false;
  await system.search({ q: "kettle" });
  await shows(page, "tbody tr:last-child", /^zReady.*Earlier error, just now.*Last answered just now/);

  await system.frontend.stop();
  await shows(page, ".notice", "cannot be reached");
  await shows(page, "tbody tr", "Unknown");
  system.launch("frontend");
  await shows(page, "tbody tr", "Ready");
  await system.brokers[0].stop();
  await shows(page, ".notice", "reaches no broker");
});

test("the Retailers view follows the configuration, and says when the file is not in force", async (t) => {
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  const page = await open(t, system, "#retailers", PHONE);
  await shows(page, "tbody tr", "Ready");
  const retailers = { a: feed("a.csv", { enabled: false }), b: feed("a.csv"), c: feed("typo.csv") };
  const changed = toToml({ ...system.sections, retailers, log: { format: "json" } });
  system.write({ "pricebuster.toml": changed });
  await shows(
    page,
    "tbody",
    /^cFailing.*mend typo\.csv or .*bReady.*aDisabled.*remove enabled = false from \[retailers\.a\]/,
  );
  await shows(page, ".notice.warn", "need a restart: log.format");

  system.write({ "pricebuster.toml": `${changed}levle = "debug"\n` });
  await shows(
    page,
    ".notice.bad:not(:empty)",
    /was refused.*stay in force.*pricebuster\.toml:\d+.*did you mean `level`/,
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  system.write({ "pricebuster.toml": changed });
  await page.locator(".notice.bad:not(:empty)").waitFor({ state: "detached" });
});

test("a result offers to watch it only where there is a store", async (t) => {
  for (const store of [undefined, { url: "sqlite:store.db" }]) {
    const system = await deploy(t, { files, retailers: { a: feed("a.csv") }, ...(store && { store }) });
    const page = await open(t, system, "?q=pike+kettle");
    const watch = page.locator("#winner a", { hasText: "Watch" });
    await watch.waitFor({ state: "attached" });
    await watch.waitFor({ state: store ? "visible" : "hidden" });
  }
});

test("forty long names fit a phone, and so does the API view", async (t) => {
  const names = times(40, (i) => [`${"w".repeat(60)}${i}`, { kind: "external" }]);
  const system = await configure(t, {
    retailers: Object.fromEntries(names),
    frontend: { examples: ["o'pike kettle"] },
  });
  await system.launchWatched("broker");
  system.launch("frontend");
  await system.ready(0);
  const page = await open(t, system, "#retailers", PHONE);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await shows(page, "tbody tr:nth-child(40)", "No worker");
  assert.equal(await width(), PHONE.viewport.width);

  await page.getByRole("link", { name: "API" }).click();
  await shows(page, "#api-view", "List the retailers");
  assert.equal(await width(), PHONE.viewport.width);
  for (const command of await page.locator("#api-view pre").allInnerTexts()) {
    const [, url] = /^curl[^']*'([^']*)'$/.exec(command);
    const response = await fetch(url);
    assert.equal(response.status, 200, `${command}: ${await response.text()}`);
  }
});

test("a key is checked at once and kept as typed, and a result shows labels", async (t) => {
  const key = "staff-secret-0123456789";
  const retailers = { a: feed("a.csv", { label: "Müller & Söhne" }) };
  const system = await configure(t, { files, retailers, frontend: { api_keys: { staff: { key } } } });
  for (const role of ["broker", "worker", "frontend"]) system.launch(role);
  const asStaff = { headers: { Authorization: `Bearer ${key}` } };
  await until(async () => (await (await system.get("/v1/retailers", {}, asStaff)).json()).retailers[0].workers === 1);

  const page = await open(t, system);
  for (const [typed, refusal] of [
    [`“${key}”`, "the character “"],
    ["wrong", "does not know this key"],
  ]) {
    await page.getByLabel("API key").fill(typed);
    await press(page, "Use key");
    await shows(page, "#key-refusal", refusal);
    assert.equal(await page.getByLabel("API key").inputValue(), typed);
  }
  await page.getByLabel("API key").fill(key);
  await press(page, "Use key");
  await page.locator("#key-form").waitFor({ state: "hidden" });
  await page.goto(`${system.url}/?q=pike+kettle`);
  await shows(page, "#winner", "Müller & Söhne · price seen");
});
