// Runs in a pod for cluster.test.js, and plays everyone outside Price Buster: a shop, a feed's server, the receiver of
// alerts, and the users. Their searches go through the Service, as those of any other pod would.
import { once } from "node:events";
import { createServer, get } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const USERS = 4;
// Long enough that some calls are under way whenever a pod leaves.
const SHOP_DELAY_MS = 400;
// Long enough that searches would fail if a worker counted as ready before it had the feed.
const FEED_DELAY_MS = 5000;
const DEADLINE_MS = 20_000;

const report = { answered: 0, slowestMs: 0, failures: [], alerts: [] };
let price = "300.00";

async function search(number) {
  // Each query is new, so that no cache can answer in a worker's place.
  const query = new URLSearchParams({ q: `kettle k${number}`, retailers: "list,live", deadline_ms: DEADLINE_MS });
  const options = { agent: false, signal: AbortSignal.timeout(DEADLINE_MS + 5000) };
  const [response] = await once(get(`http://pricebuster/v1/search?${query}`, options), "response");
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${body}`);
  const { complete, best, retailers } = JSON.parse(body);
  if (!complete || !best) throw new Error(JSON.stringify(retailers));
}

async function searchForever(user) {
  for (let number = user; ; number += USERS) {
    const start = Date.now();
    try {
      await search(number);
      report.answered++;
      report.slowestMs = Math.max(report.slowestMs, Date.now() - start);
    } catch (error) {
      report.failures.push(`${new Date().toISOString()} ${error.message}`);
      await sleep(SHOP_DELAY_MS);
    }
  }
}

const routes = {
  "/shop": (parameters) =>
    sleep(SHOP_DELAY_MS, { items: [{ title: parameters.get("q"), price, availability: "in_stock" }] }),
  "/feed.csv": () => sleep(FEED_DELAY_MS, "title,price\nTin Mug,12.50\n"),
  "/hook": async (_, request) => report.alerts.push(JSON.parse(await text(request)).type),
  "/set-price": (parameters) => (price = parameters.get("to")),
  "/start-searching": () => Array.from({ length: USERS }, (_, user) => searchForever(user)).length,
  "/report": () => report,
};

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://peer");
  if (!(pathname in routes)) return response.writeHead(404).end();
  const reply = await routes[pathname](searchParams, request);
  response.end(typeof reply === "string" ? reply : JSON.stringify(reply));
});
server.keepAliveTimeout = 75_000;
server.listen(8080);
process.once("SIGTERM", () => process.exit());
