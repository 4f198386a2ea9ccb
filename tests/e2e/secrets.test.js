// A secret is planted wherever settings can hold one, and shops echo it wherever they can.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, configure, feed } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { until } from "../support/wait.js";

const SECRET = "Zq7plantedW+x/9Kv=3mRt";
const IN_URL = encodeURIComponent(SECRET);
const IN_PATH = "Zq7plantedP4th5egment";
const TOKEN = "Zq7plantedT0kenOfTheShop";
// The start of each secret, and of the Base64 of "me:" with one.
const TRACES = new RegExp(`Zq7pl|${btoa("me:Zq7").slice(0, 8)}|${btoa("Zq7pla")}`);
process.env.SHOP_SETTING = IN_PATH;

const productPage = (title) =>
  `<h1>${title}</h1><script type="application/ld+json">
   {"@type": "Product", "name": "${title}", "image": "mug.jpg", "offers": {"price": "4.00", "priceCurrency": "EUR"}}</script>`;

function answer(call, response) {
  const echoed = `${response.req.url} ${call.headers.authorization ?? ""} ${call.headers["x-api-key"] ?? ""}`;
  if (call.path === "/robots.txt") return withStatus(response, 404);
  if (call.path === "/token") return { access_token: TOKEN, expires_in: 3600 };
  if (call.path === "/refuse-token") return withStatus(response, 401, { error: echoed });
  if (call.path === "/fail") return withStatus(response, 500, { error: `cannot serve ${echoed}` });
  if (call.path === "/gone") return withStatus(response, 404);
  if (call.path === "/page") return productPage("Tin Mug");
  if (call.path === "/list.csv")
    return `title,price\nTin Mug,4.00\nTin Cup,${"x".repeat(53)}${call.parameters.token}\n`;
  return {
    items: [
      { title: "Tin Mug", price: "4.00", url: "p/1", image: "mug.jpg" },
      { title: "Tin Mug", id: "2", price: "5.00", url: `${response.req.url}&colour=red`, seller: echoed },
      { title: "Tin Cup", price: `${"x".repeat(53)}${call.parameters.key ?? call.headers.authorization}` },
    ],
  };
}

function retailersAt(shop) {
  const withPassword = shop.url.replace("//", `//me:${IN_URL}@`);
  const json = (url, more) => shop.retailer({ url, pause_after_failures: 0, ...more });
  const oauth = (path) => ({ oauth: { token_url: shop.url + path, client_id: "me", client_secret: SECRET } });
  return {
    "password-in-links": json(`${withPassword}/find?q={query}`),
    "key-in-links": json(`${shop.url}/find?q={query}&key=${IN_URL}`),
    "variable-in-path": json(`${shop.url}/\${SHOP_SETTING}/find?q={query}`),
    "password-in-error": json(`${withPassword}/fail?q={query}`),
    "header-in-error": json(`${shop.url}/fail?q={query}`, { headers: { "X-Api-Key": SECRET } }),
    "token-in-error": json(`${shop.url}/fail?q={query}`, oauth("/token")),
    "token-in-offers": json(`${shop.url}/find?q={query}`, oauth("/token")),
    "client-in-error": json(`${shop.url}/find?q={query}`, oauth("/refuse-token")),
    pages: {
      kind: "html",
      currency: "EUR",
      pages: [`${withPassword}/page?apiKey=${IN_URL}&size=2`, `${withPassword}/gone?apiKey=${IN_URL}`],
    },
    feed: feed(`${withPassword}/list.csv?token=${IN_URL}`),
  };
}

test("a planted secret is in no result, status, log or metric", async (t) => {
  const shop = await startShop(t, answer);
  const system = await configure(t, { log: { level: "debug" }, retailers: retailersAt(shop) });
  const [broker, worker] = [await system.launchWatched("broker"), await system.launchWatched("worker")];
  const frontend = system.launch("frontend");
  await system.ready();

  const result = await system.search({ q: "tin mug", limit: 50 });
  const offers = [...result.offers, ...result.others];
  const linksOf = (name) => offers.filter(({ retailer }) => retailer === name).map(({ url }) => url ?? null);
  assert.deepEqual(linksOf("pages"), [`${shop.url}/page?size=2`]);
  assert.equal(linksOf("password-in-links")[0], `${shop.url}/p/1`);
  assert.match(linksOf("key-in-links")[1], /\/find\?q=tin%20mug&colour=red$/);
  assert.deepEqual(linksOf("variable-in-path"), [null, null]);
  for (const { name, detail } of result.retailers.filter(({ name }) => name.endsWith("error")))
    assert.match(detail, /\*\*\*/, name);

  await until(() => worker.stderr.includes("cannot serve") && worker.stderr.includes("rejected"));
  const texts = (responses) => Promise.all(responses.map(async (response) => (await response).text()));
  const shown = [
    JSON.stringify(result),
    ...(await texts([
      system.get("/v1/retailers"),
      system.get("/v1/search", { q: "tin mug", format: "csv" }),
      system.get("/v1/search/stream", { q: "tin mug" }),
      ...[system, broker, worker].map(({ url }) => fetch(`${url}/metrics`)),
    ])),
    ...[frontend, broker, worker].map(({ stdout, stderr }) => stdout + stderr),
  ];
  for (const text of shown) assert.doesNotMatch(text, TRACES);
});

test("nor does check print it", async (t) => {
  const shop = await startShop(t, answer);
  for (const [name, retailer] of Object.entries(retailersAt(shop))) {
    const { printed, offers } = await check(t, retailer, { flags: ["--query", "tin mug"] });
    assert.equal(offers.length === 0, name.endsWith("error"), printed);
    assert.doesNotMatch(printed, TRACES, name);
  }
});

test("what only looks like a secret stays in the offers", async (t) => {
  const shop = await startShop(t, answer);
  const link = `${shop.url}/page?keyword=enamelware&author=somebody&url_key=tin-mug-2000`;
  const retailer = { kind: "html", currency: "EUR", pages: [link.replace(shop.url, "${SHOP_ADDRESS}")] };
  const { offers } = await check(t, retailer, { env: { SHOP_ADDRESS: shop.url } });
  assert.deepEqual([offers[0].url, offers[0].image], [link, `${shop.url}/mug.jpg`]);
});
