import assert from "node:assert/strict";
import { test } from "node:test";
import { check, deploy, feed, priced, statuses } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";

const BARCODE = "725272730706";
const page = (product) =>
  `<h1>${product.name}</h1><script type="application/ld+json">${JSON.stringify({ "@type": "Product", ...product })}</script>`;
const offer = (price, more) => ({ price, priceCurrency: "EUR", ...more });
const variant = (size, price) => ({
  name: `Fjell Storm Jacket ${size}`,
  offers: offer(price, { url: `/jacket?v=${size}` }),
});
const PAGES = {
  "/robots.txt": "User-agent: *\nDisallow: /private",
  "/headphones": page({ name: "Lark Q5 Wireless Headphones", gtin: BARCODE, offers: offer("99.00") }),
  "/case": page({ name: "Case for Lark Q5 Headphones", offers: offer("15.00") }),
  "/jacket": page({ name: "Fjell Storm Jacket", hasVariant: [variant("Red", "70.00"), variant("Blue", "80.00")] }),
  "/about": "<h1>About us</h1><p>We have sold good things since 1999.</p>",
};
const startSite = (t) =>
  startShop(t, ({ path, parameters }, response) => {
    if (path === "/go") return withStatus(response, 302, "", { Location: parameters.to });
    if (path === "/busy") return withStatus(response, 429, "", { "Retry-After": "600" });
    return PAGES[path] ?? withStatus(response, 404);
  });
const links = (more) => ({ kind: "links", allow_private: true, rate_limit: [], ...more });
const ranked = ({ offers }) => offers.map(({ retailer, total }) => `${retailer} ${total.amount}`);
const read = (t, retailer, link) => check(t, retailer, { flags: ["--link", link] });

test("a link is read, and its product is sought everywhere", async (t) => {
  const [site, throttling] = [await startSite(t), await startSite(t)];
  const api = await startShop(t, ({ q }) => ({
    items: /Lark Q5 Wireless/.test(q) ? [{ title: "Lark Q5 Wireless Headphones", price: "95.00" }] : [],
  }));
  const system = await deploy(t, {
    files: { "a.csv": `title,gtin,price\nKopfhörer kabellos,${BARCODE},89.00\nLark Q7 Wireless Headphones,,60.00\n` },
    retailers: { list: feed("a.csv"), api: api.retailer(), web: links({ pause_after_failures: 1 }) },
  });

  await t.test("by its barcode and by its title, also when pasted as the words", async () => {
    for (const name of ["url", "q"]) {
      const result = await system.search({ [name]: `${site.url}/headphones` });
      assert.deepEqual([ranked(result), result.complete], [["list 89.00", "api 95.00", "web 99.00"], true]);
      assert.equal(result.offers[2].url, `${site.url}/headphones`);
    }
    assert.ok(api.calls.every(({ q }) => !q.includes("http")));
  });

  await t.test("an accessory's page means the accessory, and a variant's that variant", async () => {
    assert.deepEqual(ranked(await system.search({ url: `${site.url}/case` })), ["web 15.00"]);
    assert.deepEqual(ranked(await system.search({ url: `${site.url}/jacket?ref=mail&v=Blue` })), ["web 80.00"]);
  });

  await t.test("the page alone can be asked for, and other searches leave its retailer out", async () => {
    assert.deepEqual(statuses(await system.search({ url: `${site.url}/case`, retailers: "web" })), { web: "ok" });
    assert.deepEqual(statuses(await system.search({ q: "lark q5" })), { api: "ok", list: "ok" });
  });

  await t.test("a page that fails says why, asks nobody else, and pauses no other host", async () => {
    const before = api.calls.length;
    for (const [link, status, detail] of [
      [`${site.url}/about`, "error", /no offer/],
      [`${site.url}/gone`, "error", /404/],
      [`${site.url}/private`, "blocked", /robots/],
      [`${throttling.url}/busy`, "rate_limited", /slow down/],
      [`${throttling.url}/case`, "rate_limited", /this host/],
    ]) {
      const result = await system.search({ url: link });
      assert.deepEqual(
        [statuses(result), result.complete],
        [{ api: "unavailable", list: "unavailable", web: status }, false],
      );
      assert.match(result.retailers[2].detail, detail);
    }
    assert.equal(api.calls.length, before);
    assert.ok((await system.search({ url: `${site.url}/case`, max_age_s: 0 })).best);
  });

  await t.test("a bad link is refused", async () => {
    const url = `${site.url}/case`;
    for (const parameters of [
      { url: "ftp://shop.example/" },
      { url: url.replace("//", "//me:pw@") },
      { url, gtin: BARCODE },
    ])
      assert.equal((await system.get("/v1/search", parameters)).status, 400);
  });
});

test("links are off unless configured", async (t) => {
  const site = await startSite(t);
  const system = await deploy(t, { files: { "a.csv": "title,price\nMug,4\n" }, retailers: { a: feed("a.csv") } });
  const refusal = await system.get("/v1/search", { url: `${site.url}/case` });
  assert.deepEqual([refusal.status, (await refusal.json()).parameter], [400, "url"]);
  assert.equal((await system.search({ q: `${site.url}/case` })).best, null);
  assert.equal(site.calls.length, 0);
});

test("a private address is refused, by number and by name", async (t) => {
  const site = await startSite(t);
  for (const host of ["127.0.0.1", "localhost"]) {
    const result = await read(t, { kind: "links" }, `${site.url.replace("127.0.0.1", host)}/case`);
    assert.match(result.error, /private address/);
  }
  assert.equal(site.calls.length, 0);
});

test("hosts hold for the link and for every redirect", async (t) => {
  const site = await startSite(t);
  const byName = `${site.url.replace("127.0.0.1", "localhost")}/case`;
  const retailer = links({ hosts: ["*.shop.example", "127.0.0.1"] });
  assert.equal(priced(await read(t, retailer, `${site.url}/go?to=/case`)).length, 1);
  for (const link of [byName, `${site.url}/go?to=${byName}`])
    assert.equal((await read(t, retailer, link)).status, "blocked");
  assert.ok(site.calls.every(({ headers }) => headers.host.startsWith("127.0.0.1")));
});

test("each host has a rate limit of its own", async (t) => {
  const [one, other] = [await startSite(t), await startSite(t)];
  const system = await deploy(t, { retailers: { web: links({ rate_limit: ["1/h"] }) } });
  const statusOf = async (url) => statuses(await system.search({ url })).web;
  assert.deepEqual(
    [
      await statusOf(`${one.url}/go?to=/case`),
      await statusOf(`${one.url}/jacket`),
      await statusOf(`${other.url}/case`),
    ],
    ["ok", "rate_limited", "ok"],
  );
});

test("a link waits for its host's turn", async (t) => {
  const site = await startSite(t);
  const system = await deploy(t, { retailers: { web: links({ rate_limit: ["1/s"], obey_robots: false }) } });
  const results = await Promise.all(["case", "jacket"].map((path) => system.search({ url: `${site.url}/${path}` })));
  assert.ok(results.every(({ best }) => best));
  assert.ok(Math.max(...results.map(({ elapsed_ms }) => elapsed_ms)) >= 500);
});
