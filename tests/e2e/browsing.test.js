import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { echo, startShop } from "../support/shop.js";

const standings = ({ offers }) => offers.map((offer) => `${offer.retailer} ${offer.total.amount}`);

test("a barcode reaches feeds and shops that have none, by the title that it has elsewhere", async (t) => {
  const title = "Lark QT-900 Kitchen Radio";
  const shop = await startShop(t, (call) => ({ items: call.q === title ? [{ title, price: "48.00" }] : [] }));
  const system = await deploy(t, {
    files: {
      "a.csv": `title,gtin,price\n${title},4006381333931,50\n`,
      "b.csv": "title,price\nLark QT-900 Radio,45\nLark QT-800 Kitchen Radio,30\n",
    },
    retailers: { a: feed("a.csv"), b: feed("b.csv"), c: shop.retailer() },
  });
  for (const asked of [{ gtin: "4006381333931" }, { q: "4006381333931" }]) {
    const result = await system.search(asked);
    assert.deepEqual(standings(result), ["b 45.00", "c 48.00", "a 50.00"]);
    assert.deepEqual([result.complete, result.one_product], [true, true]);
  }
});

test("a catalogue filters and sorts before it cuts its reply", async (t) => {
  const small = Array.from(
    { length: 4000 },
    (_, i) => `Pico Rice ${100 + (i % 50)} g,Pico,Aisle ${i},1.${10 + (i % 90)}`,
  );
  const rows = [...small, "Orla Rice 10 kg,Orla,Sacks > Grains,19.00", "Barley 5 kg,Orla,Sacks > Grains,12.00"];
  const system = await deploy(t, {
    files: { "a.csv": `title,brand,category,price\n${rows.join("\n")}\n` },
    retailers: { a: feed("a.csv", { shipping: "2" }) },
  });
  const narrowings = [
    { sort: "measure_price" },
    { exclude: "pico" },
    { brands: "orla" },
    { category: "grains" },
    { contents: "10 kg" },
    { min_total: "21" },
  ];
  for (const more of narrowings)
    assert.equal((await system.search({ q: "rice", ...more })).best?.title, "Orla Rice 10 kg", JSON.stringify(more));
  const { offers, categories } = await system.search({ category: "sacks" });
  assert.deepEqual(
    [offers.map(({ title }) => title), categories],
    [["Barley 5 kg", "Orla Rice 10 kg"], { "Sacks > Grains": 2 }],
  );
});

test("a shop is called once, whatever the filters", async (t) => {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer({ cache_s: 600 }) } });
  assert.equal((await system.search({ q: "tin mug" })).offer_count, 1);
  assert.equal((await system.search({ q: "tin mug", exclude: "tin", sort: "measure_price" })).offer_count, 0);
  assert.equal(shop.calls.length, 1);
});

test("tax and shipping settings give gross and net totals for a country", async (t) => {
  const system = await deploy(t, {
    files: { "net.csv": "title,price\nDesk Lamp,100\n", "gross.csv": "title,price\nDesk Lamp,119\n" },
    search: { country: "DE" },
    retailers: {
      net: feed("net.csv", { add_tax_percent: 19, terms_are: "net", shipping: { de: "5", "*": "20" } }),
      gross: feed("gross.csv", { included_tax_percent: 19, shipping: "11.90" }),
    },
  });
  const totals = async (more) => standings(await system.search({ q: "desk lamp", ...more }));
  assert.deepEqual(await totals(), ["net 124.95", "gross 130.90"]);
  assert.deepEqual(await totals({ prices: "net" }), ["net 105.00", "gross 110.00"]);
  assert.deepEqual(await totals({ prices: "net", country: "AT" }), ["gross 110.00", "net 120.00"]);
});

test("bad filters are refused with their cause", async (t) => {
  const system = await deploy(t, { files: { "a.csv": "title,price\nMug,5\n" }, retailers: { a: feed("a.csv") } });
  const bad = {
    sort: ["price"],
    measure: ["stone"],
    prices: ["both"],
    contents: ["plenty"],
    min_total: ["-1", "cheap", "1e30", "9"],
    offset: ["-1"],
    exact: ["maybe"],
    exclude: ["a,".repeat(51)],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values) {
      const response = await system.get("/v1/search", { q: "mug", max_total: "8", [name]: value });
      assert.deepEqual([response.status, (await response.json()).parameter], [400, name], `${name}=${value}`);
    }
  }
});
