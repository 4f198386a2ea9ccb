import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, press, shows } from "../support/page.js";
import { output, PRICEBUSTER } from "../support/system.js";

const settings = {
  files: {
    "trade.csv": "title,price,price_breaks,order_fee\nPike Kettle,1.15,100:0.97|1000:0.80,2.50\n",
    "london.csv": "title,price,shipping\nPike Kettle,1.99,7.50\n",
    "boxes.csv": "title,price,shipping,pack_size\nWren Pens 12 pack,6.00,0,12\n",
    "silent.csv": "title,price\nLark Lamp,20.99\n",
    "plain.csv": "title,price,shipping\nLark Lamp,16.05,4.95\n",
  },
  search: { currency: "EUR", extra_rates: { USD: "1.10", GBP: "0.85" } },
  retailers: {
    trade: feed("trade.csv", { add_tax_percent: 19, discount_percent: 3, shipping: "6.90" }),
    london: feed("london.csv", { currency: "GBP" }),
    boxes: feed("boxes.csv"),
    silent: feed("silent.csv"),
    plain: feed("plain.csv"),
  },
};

const linesOf = (sum) =>
  sum
    .locator(".sum div")
    .evaluateAll((lines) => lines.map((line) => [...line.children].map((cell) => cell.textContent)));
const cents = (text) => Number(text.replace(/[^\d-]/g, ""));

/** Works the sum out as a reader would, from what is shown alone. */
function assertAddsUp(lines) {
  let running = 0;
  for (const [label, value] of lines) {
    assert.match(value, /\.\d\d$|^not stated$/);
    const rate = /^× ([\d.]+)/.exec(label)?.[1];
    if (rate) running = Math.round(running * Number(rate));
    if (rate || /total/i.test(label)) assert.equal(cents(value), running, JSON.stringify(lines));
    else running += cents(value);
  }
}

test("sums", async (t) => {
  const system = await deploy(t, settings);

  await t.test("show the break that applies, the discount, fee and tax, and why more is bought", async (t) => {
    const page = await open(t, system, "?q=pike+kettle&quantity=95");
    await shows(page, "#status", "Complete");
    const expected = [
      ["100 × €0.97", "€97.00"],
      ["Discount", "-€2.91"],
      ["Order fee", "€2.50"],
      ["Tax, 19%", "€18.35"],
      ["Shipping", "€6.90"],
      ["Total", "€121.84"],
    ];
    assert.deepEqual(await linesOf(page.locator("#winner")), expected);
    assert.deepEqual(await page.locator("#winner .breaks li").allInnerTexts(), [
      "List price €1.15",
      "From 100: €0.97 ✓",
      "From 1,000: €0.80",
    ]);
    await shows(page, "#winner", "100 are bought for the 95 asked for, because the lower price");
  });

  await t.test("add up for every offer, in any currency, with and without tax, also in the terminal", async (t) => {
    const page = await open(t, system);
    const labels = new Set();
    for (const [quantity, currency, prices] of [
      [150_000, "USD", "gross"],
      [7, "USD", "gross"],
      [13, "GBP", "gross"],
      [3, "EUR", "net"],
    ]) {
      await page.goto(`${system.url}/?q=pike+kettle&quantity=${quantity}&currency=${currency}&prices=${prices}`);
      await shows(page, "#status", "Complete");
      await press(page, "Show sum");
      await press(page, "Show sum");
      const sums = await Promise.all((await page.locator("#offers .working").all()).map(linesOf));
      assert.equal(sums.length, 2);
      sums.forEach(assertAddsUp);
      for (const [label] of sums.flat()) labels.add(label);

      const flags = ["--quantity", quantity, "--currency", currency, "--prices", prices, "--sums"].map(String);
      const printed = await output(t, PRICEBUSTER, ["search", "pike kettle", "--url", system.url, ...flags]);
      const inTerminal = [...printed.matchAll(/^ {2}\S.* {3}(-?\d+\.\d\d) [A-Z]{3}$/gm)].map(([, value]) =>
        cents(value),
      );
      const onPage = [...sums.flat(), ...sums[0]].map(([, value]) => cents(value));
      assert.deepEqual(inTerminal.slice(-onPage.length), onPage, printed);
    }
    assert.ok(labels.has("Rounding") && labels.has("Total without tax"), [...labels].join());
  });

  await t.test("say when the quantity counts packs", async (t) => {
    const page = await open(t, system, "?q=wren+pens+12+pack&quantity=2");
    await shows(page, "#winner", /€12\.00.*The quantity counts packs.*2 packs of 12/);
    await page.goto(`${system.url}/?q=wren+pens&quantity=2`);
    await shows(page, "#winner", /€6\.00.*1 pack of 12.*12 are bought for the 2 asked for, because only whole packs/);
  });

  await t.test("say what ranking assumed, and that a shop gives no link", async (t) => {
    const page = await open(t, system, "?q=lark+lamp");
    await shows(page, "#winner", /€21\.00.*plain gives no link/);
    await shows(page, "#offers .offer", /silent.*Ranked as €25\.99, assuming €5\.00 for shipping.*€20\.99/);
  });
});
