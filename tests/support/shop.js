import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { defer } from "./system.js";

/**
 * An HTTP server that records its calls. `answer(call, response)` returns a string or bytes, an object to send as JSON,
 * or nothing if it uses `response` itself. A status or headers set on `response` are kept.
 */
export async function startShop(t, answer, makeServer = createServer) {
  const calls = [];
  const server = makeServer(async (request, response) => {
    const url = new URL(request.url, "http://shop");
    const call = {
      method: request.method,
      path: url.pathname,
      parameters: Object.fromEntries(url.searchParams),
      q: url.searchParams.get("q"),
      headers: request.headers,
      at: performance.now(),
      body: await text(request),
    };
    calls.push(call);
    const reply = await answer(call, response);
    if (typeof reply === "string" || Buffer.isBuffer(reply)) response.end(reply);
    else if (reply !== undefined) response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  // As nginx does. With the default of 5 s, a pause in a test would race a closing connection.
  server.keepAliveTimeout = 75_000;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  defer(t, close);
  const url = `http://127.0.0.1:${server.address().port}`;
  const retailer = (settings, path = "/") => ({
    kind: "json",
    url: `${url}${path}?q={query}`,
    items: "/items",
    currency: "EUR",
    cache_s: 0,
    ...settings,
  });
  return { url, calls, retailer, close };
}

/** A reply with one offer, titled as the query. */
export const echoAt = (call, price) => ({ items: [{ title: call.q, price, availability: "in_stock" }] });
export const echo = (call) => echoAt(call, "10.00");

export const hang = () => undefined;

export function withStatus(response, status, body = "", headers = {}) {
  response.statusCode = status;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  return body;
}
