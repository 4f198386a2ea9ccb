// Writes the demo's catalogues: node deploy/demo/generate.js (needs sqlite3). Every shop, brand and price is invented.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @typedef {{title: string, brand: string, mpn: string, gtin: string, cents: number}} Product */
/** @typedef {Product & {id: string, price: string, inStock: boolean}} Listing */

/** Brand, models with their price in euros, what follows the model, and variants that each cost a third more.
 * @type {[string, Record<string, number>, string, string[]][]} */
const RANGES = [
  ["Orbit", { X1: 119, X2: 189, "X2 Pro": 269, X3: 329 }, "Wireless Headphones", [""]],
  ["Orbit", { "Buds 2": 59, "Buds 3": 89, "Buds 3 Pro": 139 }, "Earbuds", [""]],
  ["Nimbo", { "Phone 7": 399, "Phone 8": 549, "Phone 8 Pro": 749, "Phone 9": 699 }, "", ["128 GB", "256 GB", "512 GB"]],
  ["Nimbo", { "Tab 10": 229, "Tab 11": 319, "Tab 12": 449 }, "Tablet", ["64 GB", "128 GB", "256 GB"]],
  ["Quillon", { S500: 44, S700: 59, N900: 79, N950: 99 }, "SSD", ["500 GB", "1 TB", "2 TB", "4 TB"]],
  ["Quillon", { C10: 7, C20: 11, C30: 16 }, "Memory Card", ["64 GB", "128 GB", "256 GB"]],
  ["Vantor", { V240: 129, V270: 219, V320: 349, V340: 479, V380: 729 }, "Monitor", [""]],
  ["Vantor", { K10: 29, K30: 69, K50: 119 }, "Keyboard", [""]],
  ["Vantor", { M2: 19, M4: 39, M6: 69 }, "Mouse", [""]],
  ["Brewick", { E100: 149, E200: 279, E400: 549 }, "Espresso Machine", [""]],
  ["Brewick", { K15: 29, K25: 45, K35: 69 }, "Kettle", ["1 l", "1.7 l"]],
  ["Brewick", { "House Blend": 7, "Dark Roast": 8, Decaf: 9 }, "Coffee Beans", ["250 g", "500 g", "1 kg"]],
  ["Torvane", { D12: 69, D18: 119, D24: 189 }, "Cordless Drill", [""]],
  ["Torvane", { M3: 3, M4: 4, M5: 5, M6: 6, M8: 8 }, "Steel Screws 100 pieces", ["10 mm", "20 mm", "30 mm", "40 mm"]],
  ["Lumel", { A60: 3, G45: 3, GU10: 4 }, "LED Bulb", ["5 W", "8 W", "11 W"]],
  ["Lumel", { Basic: 4, Braided: 7, Angled: 6 }, "USB-C Cable", ["0.5 m", "1 m", "2 m", "3 m"]],
  ["Lumel", { Power: 3, Endure: 5 }, "AA Batteries", ["4 pack", "8 pack", "12 pack"]],
  ["Pictra", { R50: 549, R70: 899, R90: 1499 }, "Mirrorless Camera", [""]],
  ["Pictra", { J200: 59, J400: 99, L600: 179, L800: 299 }, "Printer", [""]],
  ["Fenwold", { AX18: 49, AX30: 79, AX60: 149 }, "Router", [""]],
  ["Fenwold", { "Trail 2": 139, "Trail 3": 199, "Trail 3 Ultra": 329 }, "Sports Watch", [""]],
  ["Fenwold", { Cat6: 3, Cat7: 5 }, "Network Cable", ["1 m", "2 m", "3 m", "5 m", "10 m", "20 m"]],
  ["Quillon", { U2: 5, U3: 8, U4: 12 }, "USB Stick", ["16 GB", "32 GB", "64 GB", "128 GB", "256 GB"]],
  ["Quillon", { H200: 49, H400: 69 }, "Hard Disk", ["2 TB", "4 TB", "8 TB", "12 TB", "16 TB"]],
  ["Torvane", { Wood: 2, Metal: 3, Stone: 3 }, "Drill Bit", ["3 mm", "4 mm", "5 mm", "6 mm", "8 mm", "10 mm"]],
  ["Marrow", { Matt: 12, Silk: 14, Gloss: 16 }, "Wall Paint", ["1 l", "2.5 l", "5 l", "10 l"]],
  ["Marrow", { Iron: 19, Copper: 39, Ceramic: 24 }, "Frying Pan", ["20 cm", "24 cm", "28 cm", "32 cm"]],
  ["Brewick", { Assam: 3, Sencha: 4, Rooibos: 3, Mint: 2 }, "Loose Tea", ["100 g", "250 g", "500 g"]],
];

// At Fir, the prices of these change with the clock.
const MOVING = /Trail|Espresso Machine/;

let seed = 7;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** In the range that GS1 keeps for use inside one company, so that it is no real product's.
 * @param {number} serial */
function barcode(serial) {
  const digits = String(200_000_000_000 + serial * 37);
  const sum = [...digits].reduce((total, digit, i) => total + Number(digit) * (i % 2 ? 3 : 1), 0);
  return digits + ((10 - (sum % 10)) % 10);
}

/** @type {Product[]} */
const products = [];
/** @param {string} brand @param {string} title @param {number} euros */
function addProduct(brand, title, euros) {
  const serial = products.length + 1;
  products.push({
    brand,
    title,
    mpn: `${brand.slice(0, 2).toUpperCase()}-${4000 + serial * 3}`,
    gtin: barcode(serial),
    cents: euros * 100,
  });
}
for (const [brand, models, kind, variants] of RANGES) {
  for (const [model, euros] of Object.entries(models)) {
    variants.forEach((variant, i) =>
      addProduct(brand, [brand, model, kind, variant].filter(Boolean).join(" "), euros * 1.35 ** i),
    );
    if (euros > 100 && /Orbit|Nimbo|Pictra/.test(brand))
      addProduct("Shellby", `Shellby Case for ${brand} ${model}`, 14);
  }
}

/** @param {string} prefix of its ids @param {number} factor on the price in euros @returns {Listing[]} */
function stock(prefix, factor) {
  return products
    .filter(() => random() < 0.88)
    .map((product, i) => {
      const cents = Math.round((product.cents * factor * (0.9 + random() * 0.22)) / 10) * 10 - 1;
      return { ...product, id: `${prefix}-${1000 + i}`, price: (cents / 100).toFixed(2), inStock: random() < 0.88 };
    });
}

/** @param {string} name */
const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
/** @param {string} name @param {string[]} lines */
const write = (name, lines) => writeFileSync(pathOf(name), lines.join("\n") + "\n");

/**
 * Writes what `pricebuster demo-shop` serves: a page for each offer, and a search that answers after `delay` ms.
 * @param {string} name @param {string} currency @param {Listing[]} listings
 */
function serve(name, currency, listings, delay = 0) {
  const items = listings.map(({ id, title, brand, gtin, price, inStock }) =>
    JSON.stringify({
      id,
      title,
      brand,
      gtin,
      price,
      in_stock: inStock,
      moves: (name === "Fir" && MOVING.test(title)) || undefined,
    }),
  );
  write(`shops/${name.toLowerCase()}.json`, [
    `{"name": "${name}", "currency": "${currency}", "delay_ms": ${delay}, "products": [`,
    items.join(",\n"),
    "]}",
  ]);
  return listings;
}

/** Relative to the shop's address. @param {Listing} listing */
const linkTo = ({ id }) => `product?id=${id}`;

mkdirSync(pathOf("shops"), { recursive: true });

/** @param {Listing} listing */
const refurbished = (listing) => ({
  ...listing,
  id: `${listing.id}R`,
  price: (Number(listing.price) * 0.7).toFixed(2),
  inStock: true,
});
const alder = stock("A", 1).flatMap((p) => (p.cents > 15000 ? [p, refurbished(p)] : [p]));
write("alder.csv", [
  "id,title,brand,gtin,price,availability,condition,link",
  ...serve("Alder", "EUR", alder).map((p) => {
    const state = [p.inStock ? "in stock" : "out of stock", p.id.endsWith("R") ? "refurbished" : "new"];
    return [p.id, p.title, p.brand, p.gtin, p.price, ...state, linkTo(p)].join();
  }),
]);

write("birch.csv", [
  "Preisliste Birch Großhandel (erfunden), Nettopreise",
  "",
  "Artikelnummer;Bezeichnung;EAN;Preis;ab 10;ab 100;Bestand;Link",
  ...serve("Birch", "EUR", stock("B", 0.88)).map((p) => {
    const prices = [1, 0.92, 0.8].map((share) => (Number(p.price) * share).toFixed(2).replace(".", ","));
    return [p.id, p.title, p.gtin, ...prices, p.inStock ? Math.ceil(random() * 900) : 0, linkTo(p)].join(";");
  }),
]);

write("cedar.xml", [
  '<?xml version="1.0" encoding="UTF-8"?>',
  '<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Cedar, an invented shop</title>',
  ...serve("Cedar", "GBP", stock("C", 0.82)).map(
    (p) =>
      `<item><g:id>${p.id}</g:id><title>${p.title}</title><g:gtin>${p.gtin}</g:gtin><g:price>${p.price} GBP</g:price>` +
      `<link>${linkTo(p)}</link><g:availability>${p.inStock ? "in_stock" : "out_of_stock"}</g:availability>` +
      "<g:shipping><g:country>DE</g:country><g:price>7.50 GBP</g:price></g:shipping></item>",
  ),
  "</channel></rss>",
]);

rmSync(pathOf("dogwood.db"), { force: true });
execFileSync("sqlite3", [pathOf("dogwood.db")], {
  input: [
    "create table article (sku text, name text, barcode text, part_number text, price numeric, on_hand integer);",
    ...serve("Dogwood", "USD", stock("D", 1.08)).map(
      (p) =>
        `insert into article values ('${p.id}', '${p.title}', '${p.gtin}', '${p.mpn}', ${p.price}, ${p.inStock ? 25 : 0});`,
    ),
  ].join("\n"),
});

for (const [name, delay] of Object.entries({ Elm: 120, Fir: 700, Ginkgo: 350, Hazel: 4000 })) {
  serve(name, "EUR", stock(name[0], 1), delay);
}
