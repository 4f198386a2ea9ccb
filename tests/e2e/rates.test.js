import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { output, PRICEBUSTER, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

const day = (fromToday) => new Date(Date.now() + fromToday * 86_400_000).toISOString().slice(0, 10);
const ecb = (rate, fromToday = 0) =>
  `<Envelope><Cube><Cube time='${day(fromToday)}'><Cube currency='USD' rate='${rate}'/></Cube></Cube></Envelope>`;
const files = { "a.csv": "title,price\nKettle,100\nMug,5\n", "b.csv": "title,price\nKettle,150\nTeapot,9\n" };
const retailers = { a: feed("a.csv"), b: feed("b.csv", { currency: "USD" }) };
const winner = ({ best }) => `${best?.retailer} ${best?.total.amount} ${best?.total.currency}`;

test("rates are first fetched when two currencies meet, through redirects, in time for that search", async (t) => {
  const bank = await startShop(t, (call, response) =>
    call.path === "/daily.xml" ? ecb("2") : withStatus(response, 301, "", { Location: "/daily.xml" }),
  );
  const system = await deploy(t, { files, retailers, search: { rates: `${bank.url}/old.xml` } });
  assert.equal(winner(await system.search({ q: "mug" })), "a 5.00 EUR");
  assert.equal(winner(await system.search({ q: "teapot" })), "b 9.00 USD");
  assert.equal(bank.calls.length, 0);
  assert.equal(winner(await system.search({ q: "kettle" })), "b 75.00 EUR");
  assert.equal(bank.calls.length, 2);
});

test("with rates that cannot be had, two currencies have no winner, and the result says why", async (t) => {
  const bank = await startShop(t, (call, response) => withStatus(response, 500));
  const system = await deploy(t, { files, retailers, search: { rates: bank.url } });
  const result = await system.search({ q: "kettle" });
  assert.deepEqual([result.best, result.complete], [null, false]);
  assert.match(result.detail, /search\.rates/);
});

test("rates that are older than those in use, or from the future, replace nothing", async (t) => {
  const system = await deploy(t, {
    files: { ...files, "rates.xml": ecb("2", -2) },
    retailers,
    search: { rates: "rates.xml" },
  });
  for (const [i, fromToday] of [-3, 40].entries()) {
    system.write({ "rates.xml": ecb("10", fromToday) });
    await until(async () => (await system.metric("rate_refresh_failures_total")) > i);
    assert.equal(winner(await system.search({ q: "kettle" })), "b 75.00 EUR");
  }
  system.write({ "rates.xml": ecb("3") });
  await until(async () => winner(await system.search({ q: "kettle" })) === "b 50.00 EUR");
});

test("init sets the European Central Bank's rates", async (t) => {
  const folder = tempFolder(t);
  await output(t, PRICEBUSTER, ["init", folder]);
  assert.match(readFileSync(`${folder}/pricebuster.toml`, "utf8"), /^rates = "https:\/\/www\.ecb\.europa\.eu\//m);
});
