import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { output, PRICEBUSTER } from "../support/system.js";

const settings = {
  files: {
    "a.csv": [
      "title,brand,price,condition",
      "Wren Caster Sugar 500g,Wren,1.00,new",
      "Wren Granulated Sugar 5kg,Wren,5.50,new",
      "Lark Brown Sugar 1kg,Lark,1.80,new",
      "Lark Lamp Deluxe,Lark,16.05,new",
      "Pike Kettle,Pike,80.00,refurbished",
    ].join("\n"),
    "b.csv": "title,price\nLark Lamp Deluxe,20.99\n",
    "c.csv": "title,price,price_breaks\nM4 Washer,1.00,100:0.80\n",
  },
  search: { country: "DE" },
  retailers: {
    a: feed("a.csv", { shipping: "4.95" }),
    b: feed("b.csv"),
    c: feed("c.csv", { add_tax_percent: 19, shipping: "0" }),
  },
};

test("the search command", async (t) => {
  const system = await deploy(t, settings);
  const search = (...words) => output(t, PRICEBUSTER, ["search", "--url", system.url, ...words]);
  const kinds = (text) => [...text.matchAll(/EUR\/kg .* (\w+) Sugar/g)].map(([, kind]) => kind);

  await t.test("lists products, sorted, filtered and in pages", async () => {
    const byValue = await search("sugar", "--sort", "measure_price", "--products");
    assert.deepEqual(kinds(byValue), ["Granulated", "Brown", "Caster"]);
    assert.match(byValue, /Best value, 1\.10 EUR\/kg: 10\.45 EUR at a[^]*best of 3 different products/);
    assert.deepEqual(kinds(await search("sugar", "--brands", "wren")), ["Caster", "Granulated"]);
    assert.deepEqual(kinds(await search("sugar", "--exclude", "caster", "--max-total", "10")), ["Brown"]);
    const page = await search("sugar", "--limit", "1", "--offset", "1", "--products");
    assert.deepEqual(kinds(page), ["Brown"]);
    assert.match(page, /2 to 2 of 3 products\. --offset 2/);
  });

  await t.test("shows the sum, and why more is bought", async () => {
    const gross = await search("m4 washer", "--quantity", "95");
    assert.match(
      gross,
      /100 x 0\.80 EUR +80\.00 EUR\n +Tax, 19% +15\.20 EUR\n +Shipping +0\.00 EUR\n +Total +95\.20 EUR/,
    );
    assert.match(gross, /from 100: 0\.80 EUR \(applies\)[^]*100 are bought for the 95[^]*delivery to DE, with tax/);
    assert.match(await search("m4 washer", "--prices", "net"), /Total without tax +1\.00 EUR/);
  });

  await t.test("shows what ranking assumed", async () => {
    assert.match(await search("lark lamp deluxe"), /20\.99 EUR .* 5\.00 EUR shipping assumed[^]*Lowest: 21\.00 EUR/);
  });

  await t.test("says why nothing wins", async () => {
    assert.match(await search("lark lamp", "--exact"), /^No sure match[^]*21\.00 EUR .*Lark Lamp Deluxe/);
    assert.match(await search("pike kettle"), /--condition any[^]*84\.95 EUR .*refurbished/);
  });
});
