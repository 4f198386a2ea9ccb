// What a worker says of a source that is old, failing, missing or too large.
import assert from "node:assert/strict";
import { renameSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { check, configure, deploy, feed, statuses } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { defer } from "../support/system.js";
import { times, until } from "../support/wait.js";

const DAY = 86_400;
const list = (price) => `title,price,availability,shipping\nKettle,${price},in stock,0\n`;
const daysAgo = (days) => new Date(Date.now() - days * DAY * 1000);

test("a file past its stale_after_s loses to a current one, and its offer is as old as the file", async (t) => {
  const shop = await startShop(t, (call, response) =>
    withStatus(response, 200, list("11.00"), { "Last-Modified": daysAgo(500).toUTCString() }),
  );
  const system = await configure(t, {
    files: {
      "old.csv": list("10.00"),
      "strict.csv": list("12.00"),
      "kept.csv": list("13.00"),
      "new.csv": list("14.00"),
    },
    retailers: {
      old: feed("old.csv"),
      download: feed(shop.url),
      strict: feed("strict.csv", { stale_after_s: 7 * DAY }),
      kept: feed("kept.csv", { stale_after_s: 0 }),
      current: feed("new.csv"),
    },
  });
  for (const [name, days] of Object.entries({ old: 401, strict: 8, kept: 900, new: 399 }))
    utimesSync(`${system.folder}/${name}.csv`, daysAgo(days), daysAgo(days));
  for (const command of ["broker", "frontend", "worker"]) system.launch(command);
  await system.ready();
  const { offers, others } = await system.search({ q: "kettle" });
  assert.deepEqual(
    offers.map(({ retailer, age_s }) => `${retailer} ${Math.round(age_s / DAY)}`),
    ["kept 900", "current 399"],
  );
  assert.deepEqual(
    others.map(({ retailer, reason }) => `${retailer} ${reason}`),
    ["old outdated", "download outdated", "strict outdated"],
  );
});

test("a source that has only just begun to fail still wins, however old its last good copy", async (t) => {
  const system = await configure(t, {
    files: { "a.csv": list("10.00"), "b.csv": list("12.00") },
    retailers: { a: feed("a.csv"), b: feed("b.csv") },
  });
  utimesSync(`${system.folder}/a.csv`, daysAgo(30), daysAgo(30));
  for (const command of ["broker", "frontend", "worker"]) system.launch(command);
  await system.ready();
  system.write({ "a.csv": "" });
  await until(async () => (await system.retailers()).a.state === "stale");
  const { best } = await system.search({ q: "kettle" });
  assert.deepEqual([best.retailer, best.caveats], ["a", ["stale"]]);
});

test("a failed second page makes the result incomplete, and a limit on pages does not", async (t) => {
  const shop = await startShop(t, ({ path, parameters: { page } }, response) =>
    path === "/broken" && page === "2"
      ? withStatus(response, 500)
      : { items: [{ title: "Kettle", id: page, price: 9 }] },
  );
  const paged = (path) =>
    shop.retailer({ url: `${shop.url}${path}?q={query}&page={page}`, paging: { page_size: 1, max_pages: 2 } });
  const system = await deploy(t, { retailers: { broken: paged("/broken"), long: paged("/long") } });
  const broken = await system.search({ q: "kettle", retailers: "broken" });
  assert.deepEqual([broken.complete, broken.offers.length, statuses(broken)], [false, 1, { broken: "ok" }]);
  assert.match(broken.retailers[0].detail, /HTTP 500/);
  assert.equal((await system.search({ q: "kettle", retailers: "long" })).complete, true);
});

test("a missing file fails only its own retailer, until it appears", async (t) => {
  const system = await configure(t, {
    files: { "a.csv": list("10.00") },
    retailers: { a: feed("a.csv"), late: feed("late.csv") },
  });
  for (const command of ["broker", "frontend", "worker"]) system.launch(command);
  await system.workersAre("a", 1);
  await until(async () => (await system.retailers()).late.last_error.includes("late.csv"));
  const without = await system.search({ q: "kettle" });
  assert.deepEqual([without.best.retailer, without.complete], ["a", false]);
  system.write({ "late.csv": list("9.00") });
  await until(async () => (await system.search({ q: "kettle" })).best.retailer === "late");
});

test("a file that is replaced without a pause is still reloaded", async (t) => {
  const system = await deploy(t, { files: { "a.csv": list("10.00") }, retailers: { a: feed("a.csv") } });
  const replace = () => {
    system.write({ "next.csv": list("20.00") });
    renameSync(`${system.folder}/next.csv`, `${system.folder}/a.csv`);
  };
  const timer = setInterval(replace, 70);
  defer(t, () => clearInterval(timer));
  await until(async () => (await system.search({ q: "kettle" })).best.price.amount === "20.00");
});

test("results without a usable price do not pause a shop", async (t) => {
  const shop = await startShop(t, (call) =>
    call.q === "kettle" ? echo(call) : { items: [{ title: call.q, price: "on request" }] },
  );
  const system = await deploy(t, { retailers: { a: shop.retailer({ pause_after_failures: 2 }) } });
  for (const q of ["crane", "yacht", "glider"])
    assert.match((await system.search({ q })).retailers[0].detail, /every offer was rejected/);
  assert.ok((await system.search({ q: "kettle" })).best);
});

test("the cheapest offer of a long reply survives, on whichever page it stands", async (t) => {
  const shop = await startShop(t, ({ parameters: { page } }) => ({
    items: times(3000, (i) => ({
      id: `${page}-${i}`,
      title: "Kettle",
      price: page === "1" && i === 1700 ? 19 : 20 + (i % 9),
    })),
  }));
  const paging = { page_size: 3000, max_pages: 3 };
  const system = await deploy(t, { retailers: { a: shop.retailer({ url: `${shop.url}/?page={page}`, paging }) } });
  const result = await system.search({ q: "kettle" });
  assert.deepEqual([result.best.id, result.retailers[0].truncated], ["1-1700", true]);
});

test("a tag with 50,000 attributes costs a page nothing but those attributes", async (t) => {
  const attributes = times(50_000, (i) => `a${i}="x"`).join(" ");
  const files = { "page.html": `<ul><li class="hit" ${attributes}><h2>Kettle</h2><b>9.00</b></li></ul>` };
  const retailer = {
    kind: "html",
    url: "http://shop.example/?q={query}",
    currency: "EUR",
    items: "//li[@class='hit'][not(@a300)]",
    fields: { title: "h2", price: "b" },
  };
  assert.equal((await check(t, retailer, { files, flags: ["--sample", "page.html"] })).offers[0].price.amount, "9.00");
});
