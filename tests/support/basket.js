// Lists to price, and the feeds that supply them.
import assert from "node:assert/strict";
import { feed } from "./deployment.js";
import { times } from "./wait.js";

/** An object goes as JSON, and anything else as it is. */
export function sendList(system, list, { path = "/v1/basket", query = {}, type, headers, signal } = {}) {
  const isJson = typeof list === "object" && !Buffer.isBuffer(list);
  return fetch(`${system.url}${path}?${new URLSearchParams(query)}`, {
    method: "POST",
    body: isJson ? JSON.stringify(list) : list,
    headers: { "Content-Type": type ?? (isJson ? "application/json" : "text/plain"), ...headers },
    signal,
  });
}

export async function priceList(system, list, options) {
  const response = await sendList(system, list, options);
  const text = await response.text();
  assert.equal(response.status, 200, text);
  return JSON.parse(text);
}

export const bought = ({ orders }) =>
  orders.flatMap(({ retailer, items }) => items.map((item) => `${retailer}: ${item.order_quantity} x ${item.title}`));

export const lineStatuses = ({ lines }) => lines.map(({ status }) => status);

const threeThings = (x, y, z) =>
  `id,title,price,availability\nx,Pike Kettle,${x},in stock\ny,Lark Radio,${y},in stock\nz,Dune Lamp,${z},in stock\n`;

/** All from `a` costs 95, and the cheapest for each line 116. */
export const THREE_SHOPS = {
  files: { "a.csv": threeThings(20, 30, 45), "b.csv": threeThings(18, 33, 46), "c.csv": threeThings(22, 29, 47) },
  retailers: {
    a: feed("a.csv", { shipping: "8", free_shipping_from: "90" }),
    b: feed("b.csv", { shipping: "8" }),
    c: feed("c.csv", { shipping: "8" }),
  },
};
export const THREE_LINES = [{ q: "pike kettle" }, { q: "lark radio" }, { q: "dune lamp" }];

/** A parts list, and shops with packs, breaks, short stock, thresholds and minimums. A seed always gives the same. */
export function partsMarket(lineCount, shopCount, seed = 1) {
  let state = seed;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const pick = (...values) => values[Math.floor(random() * values.length)];
  const parts = times(lineCount, (i) => {
    const price = 0.1 * 150 ** random();
    return { mpn: `QX${1000 + i}B`, price, quantity: price > 3 ? pick(1, 1, 2, 4) : pick(1, 3, 8, 12, 25, 40) };
  });
  const row = ({ mpn, price, quantity }) => {
    const pack = price < 3 ? pick(1, 1, 1, 5, 10) : 1;
    const each = price * pack * (0.82 + 0.36 * random());
    const breaks = random() < 0.3 ? `10:${(each * 0.9).toFixed(2)}|50:${(each * 0.8).toFixed(2)}` : "";
    const stock = random() < 0.1 ? Math.ceil(quantity / pack / 2) : 900;
    return `${mpn},Part ${mpn},${mpn},${each.toFixed(2)},${pack},${stock},${breaks}\n`;
  };
  const files = {};
  const retailers = {};
  for (let shop = 0; shop < shopCount; shop++) {
    const stocked = parts.filter((_, i) => shop === i % shopCount || random() < 0.6);
    files[`${shop}.csv`] = `id,title,mpn,price,pack_size,stock,price_breaks\n${stocked.map(row).join("")}`;
    retailers[`shop${shop}`] = feed(`${shop}.csv`, {
      shipping: pick("3.50", "4.95", "6.90", "8.50"),
      free_shipping_from: pick(undefined, "30", "50", "80", "120"),
      min_order_value: pick(undefined, undefined, undefined, "15"),
    });
  }
  return { files, retailers, lines: parts.map(({ mpn, quantity }) => ({ mpn, quantity })) };
}
