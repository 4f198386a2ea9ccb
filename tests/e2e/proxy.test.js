import assert from "node:assert/strict";
import { test } from "node:test";
import { startTlsShop } from "../support/certificates.js";
import { check, feed, priced } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { freePort, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

const PASSWORD = "proxy-secret-4711";
const ask = (t, retailer, env) => check(t, retailer, { flags: ["--query", "mug"], env });

async function startProxy(t) {
  const port = await freePort();
  const settings = `Port ${port}\nListen 127.0.0.1\nAllow 127.0.0.1\nLogLevel Info\nBasicAuth prices ${PASSWORD}\n`;
  const proxy = start(t, "tinyproxy", ["-d", "-c", `${tempFolder(t, { settings })}/settings`]);
  await until(() => proxy.stdout.includes("Accepting connections"));
  return Object.assign(proxy, { url: `http://prices:${PASSWORD}@127.0.0.1:${port}` });
}

test("a retailer's calls go through its proxy", async (t) => {
  const proxy = await startProxy(t);
  const shop = await startShop(t, (call, response) => {
    if (call.path === "/") return withStatus(response, 302, "", { Location: "/moved?q=mug" });
    return call.path === "/list.csv" ? "title,price\nCup,3\n" : echo(call);
  });
  const proxied = () => shop.calls.splice(0).map(({ headers }) => /tinyproxy/.test(headers.via));

  await t.test("with their redirects, and whatever no_proxy says", async () => {
    assert.deepEqual(priced(await ask(t, shop.retailer({ proxy: proxy.url }), { no_proxy: "*" })), ["mug 10.00"]);
    assert.deepEqual(priced(await check(t, feed(`${shop.url}/list.csv`, { proxy: proxy.url }))), ["Cup 3.00"]);
    assert.deepEqual(proxied(), [true, true, true]);
  });

  await t.test("but not those of a retailer that names none", async () => {
    await ask(t, shop.retailer(), { http_proxy: proxy.url, all_proxy: proxy.url });
    assert.deepEqual(proxied(), [false, false]);
  });

  await t.test("HTTPS is tunnelled, and the shop's certificate still verified", async (t) => {
    const secure = await startTlsShop(t, echo);
    const retailer = secure.retailer({ proxy: proxy.url });
    assert.deepEqual(priced(await ask(t, retailer, { SSL_CERT_FILE: secure.certificate })), ["mug 10.00"]);
    await until(() => proxy.stdout.includes(`CONNECT ${new URL(secure.url).host}`));
    assert.match((await ask(t, retailer)).error, /certificate/i);
  });

  await t.test("a wrong password is an error that does not show it", async () => {
    const result = await ask(t, shop.retailer({ proxy: proxy.url.replace("4711", "0815") }));
    assert.match(result.error, /HTTP 40[17]/);
    assert.doesNotMatch(result.printed, /proxy-secret/);
  });

  await t.test("a link to a private address is refused before the proxy is asked", async () => {
    const flags = ["--link", shop.url.replace("127.0.0.1", "localhost")];
    assert.match((await check(t, { kind: "links", proxy: proxy.url }, { flags })).error, /private address/);
    assert.deepEqual(proxied(), []);
  });
});
