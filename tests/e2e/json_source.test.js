import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { test } from "node:test";
import { check, deploy, priced } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { output, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const ask = (t, retailer, query = "mug", more = {}) => check(t, retailer, { flags: ["--query", query], ...more });

test("the query stays text in a URL, a header and a JSON body", async (t) => {
  const query = 'mug "x" \\ & a=b#c/../{page} é';
  const shop = await startShop(t, echo);
  await ask(t, shop.retailer({ headers: { "X-Query": "{query}" }, body: '{"find": "{query}"}' }), query);
  await ask(t, shop.retailer({ headers: { "X-Query": "{query}" } }), "mug\r\nX-Forged: 1");
  const [first, second] = shop.calls;
  assert.deepEqual([first.method, first.parameters, JSON.parse(first.body)], ["POST", { q: query }, { find: query }]);
  assert.equal(second.headers["x-forged"], undefined);
  assert.match(second.headers["user-agent"], /PriceBuster/i);
});

test("the query stays text inside GraphQL", async (t) => {
  const query = 'mug") { secrets } #\\';
  const shop = await startShop(t, () => ({ items: [] }));
  await ask(t, shop.retailer({ body: String.raw`{"query": "{ products(search: \"{query}\") { title } }"}` }), query);
  assert.equal(JSON.parse(shop.calls[0].body).query, `{ products(search: ${JSON.stringify(query)}) { title } }`);
});

test("numbers keep their digits, and variants become offers", async (t) => {
  const shop = await startShop(
    t,
    () => '{"items": [{"name": "Mug", "kinds": [{"name": "Small", "cost": 4.125}, {"name": "Large", "cost": 19.99}]}]}',
  );
  const retailer = shop.retailer({ locale: "de-DE", variants: "/kinds", fields: { title: "/name", price: "/cost" } });
  assert.deepEqual(priced(await ask(t, retailer)), ["Mug Small 4.125", "Mug Large 19.99"]);
});

test("paging stops at its limit, and says so", async (t) => {
  const shop = await startShop(t, ({ parameters: { page } }) => ({
    total: 100,
    items: times(2, (i) => ({ title: `Mug ${page}${i}`, price: 4 })),
  }));
  const result = await ask(
    t,
    shop.retailer({ url: `${shop.url}/?page={page}`, paging: { page_size: 2, max_pages: 3, total: "/total" } }),
  );
  assert.deepEqual([result.offers.length, result.truncated, shop.calls.length], [6, true, 3]);
});

test("an error under HTTP 200, or a missing list, is no empty shelf", async (t) => {
  const shop = await startShop(t, () => ({ fault: { text: "index offline" } }));
  assert.match((await ask(t, shop.retailer({ error: "/fault/text" }))).error, /index offline/);
  assert.match((await ask(t, shop.retailer())).error, /\/items/);
});

test("an OAuth token is shared, and renewed when the shop refuses it", async (t) => {
  let generation = 1;
  const shop = await startShop(t, (call, response) => {
    if (call.path === "/token") return { access_token: `token-${generation}`, expires_in: 3600 };
    return call.headers.authorization === `Bearer token-${generation}` ? echo(call) : withStatus(response, 401);
  });
  const oauth = { token_url: `${shop.url}/token`, client_id: "me", client_secret: "open-sesame" };
  const system = await deploy(t, { retailers: { a: shop.retailer({ oauth }) } });
  for (const expected of [1, 2]) {
    const results = await Promise.all(times(5, (i) => system.search({ q: `mug ${i}` })));
    assert.ok(results.every((result) => result.complete));
    assert.equal(shop.calls.filter((call) => call.path === "/token").length, expected);
    generation++;
  }
  assert.equal(shop.calls[0].headers.authorization, `Basic ${btoa("me:open-sesame")}`);
});

test("keys reach no status, error or log", async (t) => {
  const shop = await startShop(t, (call) => ({
    error: `no access for ${call.parameters.key} or ${call.headers["x-key"]}`,
  }));
  const retailer = shop.retailer({
    url: `${shop.url}/?q={query}&key=url-secret-1234`,
    headers: { "X-Key": "header-secret-1234" },
    error: "/error",
  });
  const system = await deploy(t, { log: { level: "debug" }, retailers: { a: retailer } });
  const result = await system.search({ q: "mug" });
  assert.match(result.retailers[0].detail, /no access/);
  await until(async () => system.worker.stderr.includes("no access") && (await system.retailers()).a.last_error);
  const shown = [
    result,
    await system.retailers(),
    system.worker.stderr,
    system.brokers[0].stderr,
    await ask(t, retailer),
  ];
  assert.doesNotMatch(JSON.stringify(shown), /secret-1234/);
});

test("redirects stay on the web, are bounded, and carry no key to another origin", async (t) => {
  const other = await startShop(t, () => echo({ q: "mug" }));
  const targets = { away: other.url, file: "file:///nonexistent", loop: "/?q=loop" };
  const shop = await startShop(t, (call, response) => withStatus(response, 302, "", { Location: targets[call.q] }));
  const retailer = shop.retailer({ headers: { "X-Key": "header-secret-1234" } });
  assert.deepEqual(priced(await ask(t, retailer, "away")), ["mug 10.00"]);
  assert.equal(other.calls[0].headers["x-key"], undefined);
  for (const q of ["file", "loop"]) assert.match((await ask(t, retailer, q)).error, /redirect/);
});

test("certificates are verified", async (t) => {
  const cwd = tempFolder(t);
  await output(
    t,
    "openssl",
    "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=shop -addext subjectAltName=IP:127.0.0.1".split(
      " ",
    ),
    { cwd },
  );
  const shop = await startShop(t, echo, (handler) =>
    createServer({ key: readFileSync(`${cwd}/key`), cert: readFileSync(`${cwd}/cert`) }, handler),
  );
  const retailer = shop.retailer({ url: `${shop.url.replace("http", "https")}/?q={query}` });
  assert.match((await ask(t, retailer)).error, /certificate/i);
  assert.deepEqual(priced(await ask(t, retailer, "mug", { env: { SSL_CERT_FILE: `${cwd}/cert` } })), ["mug 10.00"]);
});
