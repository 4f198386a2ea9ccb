// Searches with a known right answer. A retailer is a CSV list, or that with its settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";

const TODAY = new Date().toISOString().slice(0, 10);
const RATES = `<Envelope><Cube><Cube time='${TODAY}'><Cube currency='USD' rate='1.2'/><Cube currency='JPY' rate='150'/></Cube></Cube></Envelope>`;
const RADIO = "Lark Q5 Radio";
/** One radio, with more columns. */
const radio = (price, more = {}) =>
  `${["title", "price", ...Object.keys(more)].join(";")}\n${[RADIO, price, ...Object.values(more)].join(";")}\n`;
const titled = (title, price) => `title;price\n${title};${price}\n`;
const sale = (dates) => radio("90.00", { sale_price: "50.00", sale_price_effective_date: dates });

// name: [search, retailers a, b…, winner and total, offers set aside]
const CASES = {
  "a thousands dot by locale": [{}, [[radio("1.180 €"), { locale: "de-DE" }], radio("1200")], "a 1180.00"],
  "three decimals by locale": [{ quantity: 100 }, [[radio("1.180"), { locale: "en-US" }]], "a 118.00"],
  "the column settles the separator": [{ quantity: 100 }, [`${radio("1.180")}Lamp;7.25\n`], "a 118.00"],
  "the text contradicts the locale": [{}, [[radio("1,180.40"), { locale: "de-DE" }]], "a 1180.40"],
  "a fraction of a cent": [{ quantity: 5000 }, [radio("0,0034")], "a 17.00"],
  "zero and words are no prices": [{}, [`${radio("0")}${RADIO};call us\nLamp;7\n`, radio("70")], "b 70.00"],
  "currencies are converted": [{}, [radio("$72"), radio("61"), radio("5 NOK")], "a 60.00", ["c no_exchange_rate"]],
  "yen have no cents": [{ currency: "JPY" }, [radio("10.03")], "a 1505"],
  "only what can be bought wins": [
    {},
    [radio("50", { availability: "sold out" }), radio("55", { availability: "backorder" }), radio("60")],
    "c 60.00",
    ["a out_of_stock", "b not_yet_available"],
  ],
  "stock must cover the order": [
    { quantity: 8 },
    [radio("5", { stock: 0 }), radio("6", { stock: 7 }), radio("7", { stock: 8 })],
    "c 56.00",
    ["a out_of_stock", "b insufficient_stock"],
  ],
  "an accessory is not the product": [{}, [titled("Strap for Lark Q5", 4), radio("60")], "b 60.00", ["a accessory"]],
  "an accessory can be asked for": [{ q: "lark q5 strap" }, [titled("Strap for Lark Q5", 4), radio("3")], "a 4.00"],
  "another model is not the product": [
    { q: "lark QT-900" },
    [titled("Lark QT-800", 40), titled("LARK QT900", 60)],
    "b 60.00",
  ],
  "another capacity is not the product": [
    { q: "dune ssd 4TB" },
    [titled("Dune SSD 2 TB", 90), titled("Dune SSD 4 TB", 170)],
    "b 170.00",
  ],
  "a dot in a part number matters": [
    { q: "", mpn: "BZ56C" },
    [radio("1", { mpn: "BZ5.6C" }), radio("2", { mpn: "bz-56c" })],
    "b 2.00",
  ],
  "a barcode in another length": [
    { q: "", gtin: "036000291452" },
    [radio("9", { ean: "96385074" }), radio("10", { ean: "0036000291452" })],
    "b 10.00",
  ],
  "one from a multipack": [{}, [radio("10"), radio("32", { pack_size: 4 })], "a 10.00"],
  "four from a multipack in a title": [{ quantity: 4 }, [radio("10"), titled(`${RADIO} 4 pack`, 32)], "b 32.00"],
  "a query that names the pack counts packs": [
    { q: "lark q5 4 pack", quantity: 2 },
    [titled(`${RADIO} 4 pack`, 32)],
    "a 64.00",
  ],
  "contents are no multipack": [{ q: "tea bags", quantity: 3 }, [titled("Tea Bags 80 count", 4)], "a 12.00"],
  "discount, then tax, then shipping": [
    {},
    [[radio("50"), { discount_percent: 4, add_tax_percent: 25, shipping: "3" }]],
    "a 63.00",
  ],
  "a shop that does not deliver there": [
    { country: "FR" },
    [
      [radio("50"), { ships_to: ["DE"] }],
      radio("55", { shipping: "DE:1" }),
      radio("60", { shipping: "DE:1.00,FR:4.00" }),
    ],
    "c 64.00",
    ["a not_delivered", "b not_delivered"],
  ],
  "unknown shipping can be ruled out": [
    { exclude_caveats: "shipping_unknown" },
    [radio("50"), radio("50", { shipping: 5 })],
    "b 55.00",
    ["a caveat"],
  ],
  "the minimum order counts": [{ quantity: 3 }, [radio("1", { min_order: 50 }), radio("4")], "b 12.00"],
  "orders go in multiples": [{ quantity: 7 }, [radio("2", { order_multiple: 5 })], "a 20.00"],
  "a minimum order value": [
    {},
    [[radio("10"), { min_order_value: "30" }], radio("12")],
    "b 12.00",
    ["a below_minimum_order"],
  ],
  "buying more reaches a break": [
    { quantity: 45 },
    [radio("2", { price_breaks: "20:1.80|50:1.50" }), radio("1.70")],
    "a 75.00",
  ],
  "free shipping from a threshold": [
    { quantity: 2 },
    [[radio("20"), { shipping: "5", free_shipping_from: "40" }], radio("21", { shipping: 0 })],
    "a 40.00",
  ],
  "a sale that is over or yet to come": [
    {},
    [sale("2021-01-01/2021-01-31"), sale("2099-01-01/2099-01-31"), radio("80")],
    "c 80.00",
  ],
  "a running sale": [{}, [sale("2021-01-01T00:00Z/2099-01-31T00:00Z"), radio("80")], "a 50.00"],
  "only new is new": [
    {},
    [titled(`${RADIO} (renewed)`, 40), radio("45", { condition: "dented" }), radio("60")],
    "c 60.00",
    ["a condition", "b condition"],
  ],
  "a bogus tiny price": [{}, [radio("0.59"), radio("59"), radio("62")], "b 59.00", ["a suspect_price"]],
  "half off is a bargain": [{}, [radio("29"), radio("59"), radio("62"), radio("60")], "a 29.00"],
  "a tie goes to fewer caveats, then the name": [
    {},
    [radio("50"), radio("50", { shipping: 0 }), radio("50", { shipping: 0 })],
    "b 50.00",
  ],
  "a legacy encoding": [
    { q: "cafe" },
    [[Buffer.from(titled("Café", "3,20"), "latin1"), { encoding: "windows-1252" }]],
    "a 3.20",
  ],
  "a byte-order mark, accents and case": [{ q: "jalapeno" }, [`\ufeff${titled("JALAPEÑO Sauce", "2,10")}`], "a 2.10"],
  "a script without spaces": [{ q: "电水壶" }, [titled("玻璃水杯", 5), titled("云雀不锈钢电水壶白色", 30)], "b 30.00"],
};

test("the right offer wins", async (t) => {
  const files = { "rates.xml": RATES };
  const retailers = {};
  const nameOf = (number, place) => `${number}-${"abcd"[place]}`;
  Object.values(CASES).forEach(([, lists], number) =>
    lists.forEach((entry, place) => {
      const [list, settings] = Array.isArray(entry) ? entry : [entry];
      files[`${nameOf(number, place)}.csv`] = list;
      retailers[nameOf(number, place)] = feed(`${nameOf(number, place)}.csv`, settings);
    }),
  );
  const system = await deploy(t, { files, retailers, search: { currency: "EUR", rates: "rates.xml" } });

  for (const [number, [name, [search, lists, winner, aside = []]]] of Object.entries(CASES).entries()) {
    await t.test(name, async () => {
      const { best, others } = await system.search({
        q: "lark q5",
        ...search,
        retailers: lists.map((_, place) => nameOf(number, place)),
      });
      assert.equal(`${best?.retailer.at(-1)} ${best?.total.amount}`, winner);
      const reasons = others.map((offer) => `${offer.retailer.at(-1)} ${offer.reason}`);
      for (const expected of aside) assert.ok(reasons.includes(expected), `${expected} is not in ${reasons}`);
    });
  }
});
