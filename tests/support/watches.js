import assert from "node:assert/strict";
import { join } from "node:path";
import { startPostgres } from "./postgres.js";
import { startShop, withStatus } from "./shop.js";
import { output } from "./system.js";

export const STORES = ["SQLite", "PostgreSQL"];

/** A store of either kind. `sql(system, statement)` runs a statement on it from outside. */
export async function startStore(t, kind = "SQLite") {
  if (kind === "PostgreSQL") {
    const server = await startPostgres(t);
    return { settings: { url: server.url }, sql: (_, statement) => server.sql(statement) };
  }
  const sql = async (system, statement) =>
    (await output(t, "sqlite3", ["-cmd", ".timeout 20000", storeFile(system), statement])).trim();
  return { settings: { url: "sqlite:store.db" }, sql };
}

export const storeFile = (system) => join(system.folder, ".pricebuster/store.db");

/** A client of the watch routes. Each call but `send` must succeed. */
export function watchClient(url, key) {
  async function send(method, path, body, headers = {}) {
    const response = await fetch(`${url}/v1${path}`, {
      method,
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }), ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get("content-type").includes("json");
    return { status: response.status, body: isJson ? JSON.parse(text) : text };
  }
  async function call(method, path, body) {
    const reply = await send(method, path, body);
    assert.ok(reply.status < 300, `${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  const points = async ({ id }, query = "") => (await call("GET", `/watches/${id}/history${query}`)).points;
  return {
    send,
    call,
    points,
    add: (watch) => call("POST", "/watches", watch),
    list: async () => (await call("GET", "/watches")).watches,
    show: ({ id }) => call("GET", `/watches/${id}`),
    change: ({ id }, changes) => call("PATCH", `/watches/${id}`, changes),
    check: ({ id }) => call("POST", `/watches/${id}/check`),
    /** Points as "retailer state total". */
    history: async (watch, query) =>
      (await points(watch, query)).map((each) => `${each.retailer} ${each.state} ${each.total?.amount ?? ""}`.trim()),
    /** Oldest first. */
    alerts: async () => (await call("GET", "/alerts")).alerts.reverse(),
  };
}

export const HEADPHONES = "Orbit X2 Headphones";

/** A shop that lists `shop.items`, or fails while that is null. `sells(price)` stocks it with the headphones. */
export async function startStockedShop(t, price) {
  const shop = await startShop(t, (call, response) =>
    shop.items ? { items: shop.items } : withStatus(response, 500, "down"),
  );
  shop.sells = (amount, more = {}) => {
    const url = `${shop.url}/x2`;
    shop.items = [
      { id: "x2", title: HEADPHONES, price: amount, availability: "in_stock", shipping: "0", url, ...more },
    ];
  };
  shop.sells(price);
  return shop;
}

/** An alert or a webhook's body as "type retailer total". */
export const summary = ({ type, data }) =>
  `${type} ${data.offer ? `${data.offer.retailer} ${data.offer.total.amount}` : data.retailer}`;
