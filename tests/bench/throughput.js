import assert from "node:assert/strict";
import { deploy, feed } from "../support/deployment.js";
import { freePort, output, ROOT, start } from "../support/system.js";
import { times, until } from "../support/wait.js";
import { interleaved, printTable, startSlowShop, whole, wrk } from "./measure.js";
import { startNginxShops } from "./nginx_shops.js";

// Every live search is for a model that none before it had. The cache is measured on 500 that repeat.
const SEARCH = "/v1/search?q=orbit+x";
const CACHED_SEARCHES = 500;

async function startNodeFanout(t, shops) {
  const port = await freePort();
  start(t, process.execPath, [`${ROOT}/tests/bench/node_fanout.js`, port, ...shops.urls]);
  return `http://127.0.0.1:${port}`;
}

export async function throughput(t) {
  const shops = await startNginxShops(t);
  const tlsShops = await startNginxShops(t, { tls: true });
  const live = await deploy(t, { retailers: shops.retailers(10) });
  const overTls = await deploy(t, { retailers: tlsShops.retailers(10) });
  const cached = await deploy(t, { retailers: shops.retailers(10, { cache_s: 3600 }) });
  // `against` is the row of the Node.js program that asks the same shops.
  const contenders = [
    { name: "Node.js fan-out", url: (await startNodeFanout(t, shops)) + SEARCH, against: 0 },
    { name: "Price Buster", url: live.url + SEARCH, against: 0 },
    { name: "Price Buster, from its cache", url: cached.url + SEARCH, against: 0, repeatAfter: CACHED_SEARCHES },
    { name: "nginx subrequests, parsing nothing", url: `${shops.joined}?q=orbit+x`, against: 0 },
    { name: "Node.js fan-out over HTTPS", url: (await startNodeFanout(t, tlsShops)) + SEARCH, against: 4 },
    { name: "Price Buster over HTTPS", url: overTls.url + SEARCH, against: 4 },
  ];
  const rateOf = ({ url, repeatAfter }, seconds) => wrk(t, url, { seconds, numbered: true, repeatAfter });
  for (const contender of contenders) await until(() => rateOf(contender, 2));
  const rates = await interleaved(
    contenders.map((contender) => () => rateOf(contender, 4)),
    5,
  );
  for (const system of [live, overTls, cached]) {
    assert.equal(await system.metric('searches_total{result="partial"'), 0);
    assert.equal((await system.search({ q: "orbit x1234" })).offer_count, 30);
  }
  printTable(
    "Ten shops, 16 clients",
    ["", "Searches a second", "Times Node.js"],
    contenders.map(({ name, against }, i) => [name, whole(rates[i]), (rates[i] / rates[against]).toFixed(2)]),
  );
}

export async function workers(t) {
  const counts = [1, 2, 4, 8];
  const shop = await startSlowShop(t);
  const system = await deploy(t, {
    retailers: Object.fromEntries(
      counts.map((count) => [`by${count}`, shop.retailer({ concurrency: 4, merge_requests: false }, "/100")]),
    ),
  });
  await system.worker.stop();
  for (const count of counts) {
    times(count, () => system.launch("worker", "--retailer", `by${count}`));
    await system.workersAre(`by${count}`, count);
  }
  const rates = await interleaved(
    counts.map((count) => () => wrk(t, `${system.url}/v1/search?q=mug&retailers=by${count}`, { clients: 64 })),
  );
  assert.equal(await system.metric('searches_total{result="partial"'), 0);
  printTable(
    "A retailer of 100 ms with 4 slots a worker",
    ["Workers", "Searches a second", "Of linear"],
    counts.map((count, i) => [count, whole(rates[i]), `${whole((100 * rates[i]) / rates[0] / count)}%`]),
  );
}

export async function routing(t) {
  const ways = ["temporary", "pooled", "keyed"];
  const system = await deploy(t, {
    files: { "a.csv": "title,price\nMug,4\n" },
    retailers: { a: feed("a.csv", { cache_s: 3600 }) },
  });
  await system.search({ q: "mug" });
  const filesMax = Number(await output(t, "bash", ["-c", "ulimit -Hn"]));
  const rows = [];
  for (const open of [10, 100, 1000, 5000, 10_000]) {
    const costs = await interleaved(
      ways.map((way) => async () => {
        // A socket takes two descriptors, and a closed one keeps them for a moment.
        if (way !== "keyed" && 3 * open > filesMax) return Infinity;
        return Number(
          await output(t, `${ROOT}/build/routing_bench`, [system.endpoints[0], "a", way, String(open), "1"]),
        );
      }),
    );
    rows.push([whole(open), ...costs.map((cost) => (cost === Infinity ? "too many files" : `${cost.toFixed(1)} µs`))]);
  }
  printTable(
    "CPU time to route one reply",
    ["Open searches", "A queue per search", "A queue from a pool", "Shared queues, keyed"],
    rows,
  );
}
