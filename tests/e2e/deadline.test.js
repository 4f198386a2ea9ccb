import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed, statuses } from "../support/deployment.js";
import { hang, startShop } from "../support/shop.js";
import { times } from "../support/wait.js";

// A search that ignored its deadline would wait for this, or for the configured deadline.
const SHOP_TIMEOUT_MS = 120_000;

test("a search and a stream end at their own deadline, long before a hung shop gives up", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deploy(t, {
    search: { deadline_ms: SHOP_TIMEOUT_MS },
    retailers: { hung: shop.retailer({ timeout_ms: SHOP_TIMEOUT_MS }) },
  });
  for (const path of ["/v1/search", "/v1/search/stream"]) {
    const signal = AbortSignal.timeout(SHOP_TIMEOUT_MS / 6);
    const response = await system.get(path, { q: "mug", deadline_ms: 500 }, { signal });
    assert.match(await response.text(), /"status":"timeout"/);
  }
  shop.close();
});

test("a prompt reply of any size counts beside a hung retailer", async (t) => {
  const shop = await startShop(t, hang);
  // Their replies run from about 10 to 40 KiB.
  const sizes = times(7, (i) => 40 + 20 * i);
  const list = (rows) => `id,title,price\n${times(rows, (i) => `${i},${"Stout ".repeat(28)}Mug,${i + 5}\n`).join("")}`;
  const system = await deploy(t, {
    files: Object.fromEntries(sizes.map((rows) => [`${rows}.csv`, list(rows)])),
    retailers: {
      hung: shop.retailer({ pause_after_failures: 0 }),
      ...Object.fromEntries(sizes.map((rows) => [`rows${rows}`, feed(`${rows}.csv`)])),
    },
  });
  const ask = (rows) => system.search({ q: "mug", retailers: `hung,rows${rows}`, deadline_ms: 5000 });
  const results = await Promise.all(sizes.map(ask));
  sizes.forEach((rows, i) => assert.deepEqual(statuses(results[i]), { hung: "timeout", [`rows${rows}`]: "ok" }));
  shop.close();
});

test("a quiet stream is kept alive with comments", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deploy(t, { retailers: { hung: shop.retailer({ timeout_ms: SHOP_TIMEOUT_MS }) } });
  const response = await system.get("/v1/search/stream", { q: "mug" });
  let received = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    received += piece;
    if (/^:/m.test(received)) break;
  }
  assert.match(received, /^:/m);
  assert.doesNotMatch(received, /event: result/);
  shop.close();
});
