import assert from "node:assert/strict";
import { test } from "node:test";
import { check, deploy, feed } from "../support/deployment.js";
import { startShop } from "../support/shop.js";
import { output, PRICEBUSTER } from "../support/system.js";
import { until } from "../support/wait.js";

const GTIN = "2000000000374";
const table = (header, rows) => [header, ...rows, ""].join("\n");
const idsByPrice = ({ offers }) => Object.fromEntries(offers.map(({ id, price }) => [price.amount, id]));
const checked = (t, list, fixes) =>
  check(t, feed("a.csv", { overrides: fixes && "fixes.csv" }), { files: { "a.csv": list, "fixes.csv": fixes ?? "" } });

test("offers with one title keep their derived ids when the list is reordered", async (t) => {
  const rows = ["Pike Kettle,30.00", "Pike Kettle,20.00", "Pike Kettle,25.00"];
  let items = rows.map((row) => ({ title: "Pike Kettle", price: row.split(",")[1] }));
  const shop = await startShop(t, () => ({ items }));
  const system = await deploy(t, {
    files: { "a.csv": table("title,price", rows) },
    retailers: { a: feed("a.csv"), live: shop.retailer() },
  });
  const ids = async (retailers) => idsByPrice(await system.search({ q: "pike kettle", retailers }));
  const before = await ids("a");
  assert.equal(new Set(Object.values(before)).size, 3);
  assert.deepEqual(idsByPrice(await checked(t, table("title,price", rows))), before);
  const liveBefore = await ids("live");

  items = [...items].reverse();
  system.write({ "a.csv": table("title,price", ["Lark Lamp,9.00", ...[...rows].reverse()]) });
  await until(async () => (await system.search({ q: "lark lamp" })).best);
  assert.deepEqual(await ids("a"), before);
  assert.deepEqual(await ids("live"), liveBefore);
});

test("two sizes with one title keep their ids when their prices cross", async (t) => {
  const idsBySize = async (rows) => {
    const { offers } = await checked(t, table("title,contents,price", rows));
    return Object.fromEntries(offers.map(({ id, measure }) => [measure.amount, id]));
  };
  const before = await idsBySize(["Sugar,1 kg,1.00", "Sugar,2 kg,1.80"]);
  assert.notEqual(before[1], before[2]);
  assert.deepEqual(await idsBySize(["Sugar,2 kg,0.90", "Sugar,1 kg,1.00"]), before);
});

test("an override by a derived id stays with its offer among others of that title", async (t) => {
  const rows = ["Sugar,1.00", "Sugar,1.80", "Sugar,4.00"];
  const ids = idsByPrice(await checked(t, table("title,price", rows)));
  for (const order of [rows, [...rows].reverse()]) {
    const result = await checked(t, table("title,price", order), `id,contents\n${ids["4.00"]},5 kg\n`);
    assert.deepEqual(idsByPrice(result), ids);
    assert.deepEqual(
      result.offers.filter(({ measure }) => measure).map(({ price }) => price.amount),
      ["4.00"],
    );
  }
});

test("overrides add a size, join two products and skip an offer, across reloads of either file", async (t) => {
  const list = (price) =>
    table("id,title,price", [`1,Caster Sugar,${price}`, "2,Wren Sugar Cubes,2.00", "3,Brown Sugar,0.90"]);
  const fixes = table("id,title,contents,gtin,skip", [",caster  SUGAR,2 kg,,", `2,,,${GTIN},`, "3,,,,yes"]);
  const shop = await startShop(t, () => ({ items: [{ title: "Sugar Cubes by Wren, White", price: "2.50" }] }));
  const system = await deploy(t, {
    files: { "a.csv": list("3.00"), "fixes.csv": fixes, "live.csv": `title;EAN\nSugar Cubes by Wren, White;${GTIN}\n` },
    retailers: { a: feed("a.csv", { overrides: "fixes.csv" }), live: shop.retailer({ overrides: "live.csv" }) },
  });
  const perKilogram = async () => (await system.search({ q: "caster sugar" })).best.measure_price?.amount;
  assert.equal(await perKilogram(), "1.50");
  const joined = await system.search({ gtin: GTIN });
  assert.deepEqual([joined.one_product, joined.offers.map(({ retailer }) => retailer)], [true, ["a", "live"]]);
  const brown = await system.search({ q: "brown sugar" });
  assert.ok([...brown.offers, ...brown.others].every(({ id }) => id !== "3"));

  system.write({ "a.csv": list("4.00") });
  await until(async () => (await perKilogram()) === "2.00");
  system.write({ "fixes.csv": fixes.replace("2 kg", "500 g") });
  await until(async () => (await perKilogram()) === "8.00");
  assert.match(await output(t, PRICEBUSTER, ["check", "--config", system.config, "a"]), /Caster Sugar .* 0\.5 kg/);

  system.write({ "fixes.csv": "no header\n", "a.csv": list("5.00") });
  await until(async () => (await perKilogram()) === "10.00");
  await until(async () => /fixes\.csv.*last good copy/.test((await system.search({ q: "sugar" })).retailers[0].detail));
});

test("a faulty override changes nothing, and check names its row", async (t) => {
  const list = `id,title,price,gtin,brand\n1,Sugar 1kg,1.00,${GTIN},Wren\n`;
  const rows = ["1,123,,,-,", "1,,large,,,", "1,,,1.226,,", "1,,,5 USD,,", "9,,1 kg,,,", "1,,1,5 kg,,,x"];
  const { offers, warnings } = await checked(t, list, table("id,gtin,contents,price,brand,colour", rows));
  assert.deepEqual(
    offers.map(({ gtin, measure, price, brand }) => [gtin.slice(-13), measure.amount, price.amount, brand]),
    [[GTIN, "1", "1.00", undefined]],
  );
  const text = JSON.stringify(warnings);
  const causes = ["colour", "check digit", "not an amount", "two ways", "EUR|currency", "no offer has", "more cells"];
  causes.forEach((cause, i) => assert.match(text, new RegExp(`row ${i + 1}[^}]*(${cause})`)));

  const { exit, printed } = await checked(t, list, "contents\n1 kg\n");
  assert.equal(exit, 1);
  assert.match(printed, /overrides file fixes\.csv: it needs a header with id or title/);
});
