import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { startTlsShop } from "../support/certificates.js";
import { check, deploy, feed, priced } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { tempFolder } from "../support/system.js";

const ask = (t, retailer, env) => check(t, retailer, { flags: ["--query", "mug"], env });

test("an operator's authorities are trusted, from a file and a folder at once", async (t) => {
  const [inFile, inFolder, stranger] = await Promise.all([1, 2, 3].map(() => startTlsShop(t, echo)));
  const env = { SSL_CERT_FILE: inFile.certificate, SSL_CERT_DIR: inFolder.folder };
  for (const shop of [inFile, inFolder]) assert.deepEqual(priced(await ask(t, shop.retailer(), env)), ["mug 10.00"]);
  assert.match((await ask(t, stranger.retailer(), env)).error, /certificate/i);
  assert.deepEqual(priced(await ask(t, inFolder.retailer(), { SSL_CERT_DIR: inFolder.folder })), ["mug 10.00"]);
});

test("cookies hold across the redirects of one call, and no further", async (t) => {
  const shop = await startShop(t, (call, response) => {
    const onTo = (path, cookie) =>
      withStatus(response, 302, "", { Location: `${path}?q=${call.q}`, "Set-Cookie": cookie });
    if (call.path === "/") return onTo("/consent", ["visit=1; Path=/", "till=9; Path=/checkout"]);
    return call.path === "/consent" ? onTo("/results", "agreed=yes") : echo(call);
  });
  const system = await deploy(t, { retailers: { a: shop.retailer({ headers: { Cookie: "lang=en" } }) } });
  for (const q of ["mug", "cup"]) assert.ok((await system.search({ q })).best);
  const sent = shop.calls.map(({ headers }) => headers.cookie.split("; ").sort().join(" "));
  const oneCall = ["lang=en", "lang=en visit=1", "agreed=yes lang=en visit=1"];
  assert.deepEqual(sent, [...oneCall, ...oneCall]);
});

test("a connection is reused, and replaced once the shop has closed it", async (t) => {
  const sockets = [];
  const shop = await startShop(t, (call, response) => (sockets.push(response.socket), echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  for (let round = 1; round <= 3; round++) {
    for (const q of ["mug", "cup", "jug"]) assert.ok((await system.search({ q })).best);
    assert.equal(new Set(sockets).size, round);
    await once(sockets.at(-1).destroy(), "close");
  }
});

test("OAuth's Basic credentials are form-encoded", async (t) => {
  const shop = await startShop(t, (call) =>
    call.path === "/token" ? { access_token: "token-1234", expires_in: "600" } : echo(call),
  );
  const oauth = { token_url: `${shop.url}/token`, client_id: "urn:me", client_secret: "a+b c/%é" };
  assert.deepEqual(priced(await ask(t, shop.retailer({ oauth }))), ["mug 10.00"]);
  const pair = atob(shop.calls[0].headers.authorization.slice("Basic ".length)).split(":");
  const decoded = pair.map((part) => new URLSearchParams(`x=${part}`).get("x"));
  assert.deepEqual(decoded, [oauth.client_id, oauth.client_secret]);
});

test("a Retry-After date that has passed still gives the shop a rest", async (t) => {
  const shop = await startShop(t, (call, response) =>
    withStatus(response, 503, "", { "Retry-After": "Thu, 02 Jan 2020 09:30:00 GMT" }),
  );
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  const statusOf = async (q) => (await system.search({ q })).retailers[0].status;
  assert.deepEqual([await statusOf("mug"), await statusOf("cup"), shop.calls.length], ["rate_limited", "paused", 1]);
});

test("a download goes to the folder that TMPDIR names", async (t) => {
  const shop = await startShop(t, () => "title,price\nMug,4.00\n");
  const folder = tempFolder(t);
  assert.deepEqual(priced(await ask(t, feed(shop.url), { TMPDIR: folder })), ["Mug 4.00"]);
  assert.match((await ask(t, feed(shop.url), { TMPDIR: `${folder}/missing` })).error, /temporary file in .*missing/);
});
