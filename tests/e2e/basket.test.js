import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { bought, lineStatuses, priceList, sendList, THREE_LINES, THREE_SHOPS } from "../support/basket.js";
import { configure, deploy, feed } from "../support/deployment.js";
import { workbook } from "../support/office.js";
import { validator } from "../support/schema.js";
import { startShop } from "../support/shop.js";
import { output, PRICEBUSTER, run, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const ALL_FROM_A = ["a: 1 x Pike Kettle", "a: 1 x Lark Radio", "a: 1 x Dune Lamp"];

async function schemasOf(system) {
  const { components } = parse(await (await system.get("/openapi.yaml")).text());
  return (name, value) => validator({ $ref: `#/components/schemas/${name}`, components })(value);
}

test("a list in any form gets the cheapest plan", async (t) => {
  const system = await deploy(t, THREE_SHOPS);
  const fits = await schemasOf(system);

  const basket = await priceList(system, { lines: [...THREE_LINES, { ref: "T", q: "teapot" }] });
  fits("Basket", basket);
  assert.deepEqual(bought(basket), ALL_FROM_A);
  assert.deepEqual([basket.total.amount, basket.compared.cheapest_each.amount], ["95.00", "116.00"]);
  assert.deepEqual([basket.proven, basket.complete], [true, true]);
  assert.deepEqual(lineStatuses(basket), ["priced", "priced", "priced", "not_found"]);
  assert.deepEqual(basket.compared.single[1], {
    retailer: "b",
    total: { amount: "105.00", currency: "EUR" },
    missing: [3],
  });
  assert.deepEqual(basket.retailers[0], { name: "a", status: "ok", answered: 4, asked: 4 });

  const text = await priceList(system, "Home:\n- pike kettle\n1 x lark radio\ndune lamp, 1\n2.5 x rugs\n");
  fits("Basket", text);
  assert.deepEqual(bought(text), ALL_FROM_A);
  assert.deepEqual(
    text.skipped.map(({ row, fault }) => [row, fault]),
    [
      [1, false],
      [5, true],
    ],
  );

  const cell = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const sheet = `<row>${cell("Item")}${cell("Qty")}</row>${THREE_LINES.map(({ q }) => `<row>${cell(q)}<c><v>1</v></c></row>`).join("")}`;
  const twice = workbook(t, { strings: [], sheets: { Order: sheet, Copy: sheet } });
  const book = await priceList(system, twice, { type: "application/octet-stream" });
  assert.deepEqual(bought(book), ALL_FROM_A);
  assert.match(book.skipped[0].reason, /repeats the sheet/);

  const csv = await priceList(system, "name;qty\npike kettle;2\n", { type: "text/csv", query: { retailers: "a,c" } });
  assert.deepEqual(csv.list, { lines: [{ q: "pike kettle", quantity: 2 }], retailers: ["a", "c"] });
  assert.deepEqual(bought(await priceList(system, csv.list)), ["a: 2 x Pike Kettle"]);

  const stream = await (await sendList(system, { lines: THREE_LINES }, { path: "/v1/basket/stream" })).text();
  const events = [...stream.matchAll(/^event: (\w+)\ndata: (.*)/gm)];
  assert.match(events.map(([, name]) => name).join(" "), /^(progress )+result$/);
  for (const [, name, data] of events) fits(name === "result" ? "Basket" : "BasketProgress", JSON.parse(data));
});

test("a doubtful offer is bought only once the list accepts it", async (t) => {
  const files = { "a.csv": "id,title,price\n7,Pike Kettle,20\n" };
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  const doubted = await priceList(system, { lines: [{ q: "pike kettle 1.7 l" }] });
  assert.deepEqual([lineStatuses(doubted), doubted.orders], [["uncertain"], []]);
  const [{ retailer, id }] = doubted.lines[0].choices;

  const accepted = await priceList(system, { lines: [{ ...doubted.list.lines[0], accept: [{ retailer, id }] }] });
  (await schemasOf(system))("Basket", accepted);
  assert.deepEqual(bought(await priceList(system, accepted.list)), ["a: 1 x Pike Kettle"]);
  const rejected = await priceList(system, { lines: [{ ...doubted.list.lines[0], reject: [{ retailer, id }] }] });
  assert.deepEqual(lineStatuses(rejected), ["not_found"]);
});

test("lines in different currencies are converted, though no single search needs a rate", async (t) => {
  const rates = await startShop(
    t,
    () =>
      `<Envelope><Cube><Cube time='${new Date().toISOString().slice(0, 10)}'><Cube currency='USD' rate='1.25'/></Cube></Cube></Envelope>`,
  );
  const system = await deploy(t, {
    files: { "a.csv": "title,price\nPike Kettle,20\nLark Radio,30\n", "b.csv": "title,price\nDune Lamp,50\n" },
    search: { rates: rates.url },
    retailers: { a: feed("a.csv"), b: feed("b.csv", { currency: "USD" }) },
  });
  assert.deepEqual((await priceList(system, { lines: THREE_LINES })).total, { amount: "90.00", currency: "EUR" });
});

test("a bad list is refused, and the answer names the field", async (t) => {
  const system = await deploy(t, THREE_SHOPS);
  const line = (more) => ({ lines: [{ q: "mug" }, { q: "jug", ...more }] });
  for (const [list, parameter, detail] of [
    [{ lines: [] }, "lines", /at least one/],
    [{ lines: times(2001, () => ({ q: "mug" })) }, "lines", /more than 2000/],
    [line({ qty: 2 }), "lines[1].qty", /is not a field/],
    [line({ quantity: 1.5 }), "lines[1].quantity", /whole number/],
    [line({ amount: "lots" }), "lines[1].amount", /500 g/],
    [line({ alternates: [{ gtin: "123" }] }), "lines[1].alternates[0].gtin", /check digit/],
    [line({ accept: [{ id: "1" }] }), "lines[1].accept[0]", /retailer/],
    [{ ...line(), retailers: ["zed"] }, "retailers", /unknown retailer/],
    [{ ...line(), deadline_ms: 900_001 }, "deadline_ms", /900000/],
    [{ ...line(), max_retailers: 0 }, "max_retailers", /whole number/],
    ['{"lines": [', undefined, /no valid JSON/],
    ["Dairy:\n", undefined, /row 1.*heading/],
  ]) {
    const response = await sendList(system, list);
    const problem = await response.json();
    assert.deepEqual([response.status, problem.parameter], [400, parameter], problem.detail);
    assert.match(problem.detail, detail);
  }
});

test("a key's retailers and rate limit apply", async (t) => {
  const key = "a-key-of-some-length-for-the-tests";
  const all = { key: `${key}-all` };
  const some = { key, retailers: ["b"], rate_limit: ["2/1h"] };
  const system = await configure(t, { ...THREE_SHOPS, frontend: { api_keys: { all, some } } });
  system.launch("up");
  await until(async () => {
    const response = await system.get("/v1/retailers", {}, { headers: { Authorization: `Bearer ${all.key}` } });
    return (await response.json()).retailers.every(({ workers }) => workers > 0);
  });
  const list = { lines: THREE_LINES };
  const options = { headers: { Authorization: `Bearer ${key}` } };
  assert.equal((await sendList(system, list)).status, 401);
  const basket = await priceList(system, list, options);
  assert.deepEqual([basket.total.amount, basket.retailers.length], ["105.00", 1]);
  assert.equal((await sendList(system, { ...list, retailers: ["a"] }, options)).status, 400);
  assert.equal((await sendList(system, list, options)).status, 429);
});

test("the command prints the plan, and writes orders whose cells stay text", async (t) => {
  const files = { "a.csv": "id,title,price\n=1+1,Pike Kettle,20\n", "b.csv": "id,title,price\n9,Lark Radio,30\n" };
  const system = await deploy(t, {
    files,
    retailers: { a: feed("a.csv", { shipping: "5" }), b: feed("b.csv", { shipping: "0" }) },
  });
  const cwd = tempFolder(t, { "list.txt": "2 x pike kettle\nlark radio\nteapot\n" });
  const command = ["basket", "--url", system.url];

  const printed = await output(t, PRICEBUSTER, [...command, "list.txt", "--out", "orders"], { cwd });
  assert.match(printed, /^a: 45\.00 EUR\n[^]*teapot\s+not found[^]*Total 75\.00 EUR for 2 of 3 lines, in 2 orders/);
  assert.match(
    readFileSync(join(cwd, "orders/a.csv"), "utf8"),
    /^retailer,id,.*\r\na,'=1\+1,Pike Kettle,,2,20\.00,40\.00,EUR,/,
  );
  assert.match(readFileSync(join(cwd, "orders/b.csv"), "utf8"), /\nb,9,Lark Radio/);
  const again = await output(t, PRICEBUSTER, [...command, "orders/list.json", "--json", "--max-retailers", "1"], {
    cwd,
  });
  assert.deepEqual(bought(JSON.parse(again)), ["b: 1 x Lark Radio"]);

  const table = await (await sendList(system, "pike kettle\nteapot\n", { query: { format: "csv" } })).text();
  assert.match(table, /\na,'=1\+1,Pike Kettle,.*priced,\r\n,+1,,teapot,not_found,\r\n$/);

  const onTerminal = await output(t, "script", ["-qec", `${PRICEBUSTER} ${command.join(" ")} list.txt`, "/dev/null"], {
    cwd,
  });
  assert.match(onTerminal, /\[[#.]{30}\] 0 of 3 searched[^]*Total 75\.00 EUR/);
  const refused = await run(t, PRICEBUSTER, [...command, "list.txt", "--currency", "euros"], { cwd });
  assert.deepEqual([refused.status, /`currency` must be/.test(refused.stderr)], [2, true]);
});
