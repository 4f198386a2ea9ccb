// A feed's last good download outlasts its worker.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { configure, deploy, feed, toToml } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { until } from "../support/wait.js";

const priceList = (price) => `title,price\nKettle,${price}\n`;
const best = (system) => until(async () => (await system.search({ q: "kettle" })).best);

async function restartWorker(system) {
  await system.worker.stop();
  await system.ready(0);
  system.worker = system.launch("worker");
}

test("a feed that may be fetched once an hour is not fetched again after a restart", async (t) => {
  const shop = await startShop(t, () => priceList("24.90"));
  const system = await configure(t, { retailers: { a: feed(shop.url, { rate_limit: ["1/h"], refresh_s: 3600 }) } });
  for (let run = 0; run < 2; run++) {
    const up = system.launch("up");
    const offer = await best(system);
    assert.deepEqual([offer.price.amount, offer.caveats.includes("stale")], ["24.90", false]);
    await up.stop();
  }
  assert.equal(shop.calls.length, 1);
  assert.equal(statSync(`${system.folder}/.pricebuster/feeds/a.feed`).mode & 0o777, 0o600);
});

test("the last good download, not a bad one after it, serves as stale until the shop is back", async (t) => {
  let answer = () => priceList("24.90");
  const shop = await startShop(t, (call, response) => answer(response));
  const system = await deploy(t, { retailers: { a: feed(shop.url, { refresh_s: 1 }) } });
  answer = () => "title,price\n";
  await until(async () => (await system.retailers()).a.state === "stale");
  answer = (response) => withStatus(response, 500);
  await restartWorker(system);
  await until(async () => (await best(system)).caveats.includes("stale"));
  assert.equal((await best(system)).price.amount, "24.90");
  answer = () => priceList("19.90");
  await until(async () => (await best(system)).price.amount === "19.90");
});

test("a download from another address is not used", async (t) => {
  const shop = await startShop(t, (call) => priceList(call.path === "/old" ? "24.90" : "19.90"));
  const system = await deploy(t, { retailers: { a: feed(`${shop.url}/old`) } });
  system.write({ "pricebuster.toml": toToml({ ...system.sections, retailers: { a: feed(`${shop.url}/new`) } }) });
  await restartWorker(system);
  assert.equal((await best(system)).price.amount, "19.90");
});

test("a state folder that cannot be written costs only a warning", async (t) => {
  const shop = await startShop(t, () => priceList("24.90"));
  const system = await deploy(t, { files: { ".pricebuster": "a file" }, retailers: { a: feed(shop.url) } });
  assert.equal((await best(system)).price.amount, "24.90");
  await until(() => /cannot keep a download.*state_dir/.test(system.worker.stderr));
});
