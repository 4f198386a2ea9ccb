// Lists of results that go on over several pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, deploy, priced } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";

const list = (number, next) =>
  `<h1>Search results</h1><ul>${["Tin", "Oak"]
    .map((name) => `<li><a href="/item/${name}-${number}">${name} Mug</a> <b>€${20 - number}.00</b></li>`)
    .join("")}</ul>${next ? `<a href="${next}">Weiter</a>` : ""}`;
const endless = (number) => list(number, `?q=mug&page=${number + 1}`);

async function pagedShop(t, page, robots = "") {
  const shop = await startShop(t, (call, response) =>
    call.path === "/robots.txt" ? robots : page(Number(call.parameters.page ?? 1), response),
  );
  const retailer = (more) => ({ kind: "html", url: `${shop.url}/find?q={query}`, cache_s: 0, ...more });
  return {
    retailer,
    read: (more) => check(t, retailer(more), { flags: ["--query", "mug"] }),
    pagesAsked: () => shop.calls.filter(({ path }) => path === "/find").length,
  };
}

test("three pages are read, or `max_pages`, and the rest is reported", async (t) => {
  const shop = await pagedShop(t, endless);
  const result = await shop.read();
  assert.deepEqual([priced(result).at(-1), result.truncated, shop.pagesAsked()], ["Oak Mug 17.00", true, 3]);
  assert.equal((await shop.read({ paging: { max_pages: 1 } })).offers.length, 2);
  const fields = { title: "a", price: "b", url: "a/@href" };
  assert.equal((await shop.read({ items: "//li", fields, paging: { max_pages: 4 } })).offers.length, 8);
});

test("a list ends at its last page, at a loop, and where it repeats itself", async (t) => {
  for (const page of [
    (number) => (number === 1 ? endless(1) : list(2)),
    (number) => (number === 1 ? endless(1) : list(2, "/find?q=mug")),
    (number) => list(Math.min(number, 2), `?q=mug&page=${number + 1}`),
    (number, response) => (number < 3 ? endless(number) : withStatus(response, 404)),
  ]) {
    const shop = await pagedShop(t, page);
    const result = await shop.read({ paging: { max_pages: 50 } });
    assert.deepEqual([result.offers.length, result.truncated], [4, false], String(page));
    assert.ok(shop.pagesAsked() <= 3);
  }
});

test("a next page at another site is not asked for", async (t) => {
  const other = await startShop(t, () => list(2));
  const shop = await pagedShop(t, () => list(1, `${other.url}/find?q=mug&page=2`));
  assert.deepEqual([(await shop.read()).offers.length, other.calls.length], [2, 0]);
});

test("the first page counts, whatever keeps the second from being read", async (t) => {
  const shops = {
    forbidden: await pagedShop(t, endless, "User-agent: *\nDisallow: /*page="),
    broken: await pagedShop(t, (number, response) => (number === 1 ? endless(1) : withStatus(response, 500))),
    hung: await pagedShop(t, (number) => (number === 1 ? endless(1) : undefined)),
    rationed: await pagedShop(t, endless),
  };
  const retailers = Object.fromEntries(Object.entries(shops).map(([name, shop]) => [name, shop.retailer()]));
  retailers.rationed.rate_limit = ["2/min"];
  const system = await deploy(t, { retailers });
  for (const [name, complete, detail] of [
    ["forbidden", true, /robots.txt/],
    ["broken", false, /HTTP 500/],
    ["hung", false, /no time/],
    ["rationed", false, /rate limit/],
  ]) {
    const result = await system.search({ q: "tin mug", retailers: name, deadline_ms: 4000 });
    assert.deepEqual([result.best?.price.amount, result.complete], ["19.00", complete], name);
    assert.match(result.retailers[0].detail, detail);
  }
  assert.deepEqual([shops.forbidden.pagesAsked(), shops.rationed.pagesAsked()], [1, 1]);
});
