// What one bad retailer costs the searches of others, with one worker process for all.
import { deploy, feed } from "../support/deployment.js";
import { hang, startShop } from "../support/shop.js";
import { times } from "../support/wait.js";
import {
  megabytes,
  named,
  percent,
  printTable,
  scoped,
  startSlowShop,
  steadyLoad,
  timed,
  whole,
  wrk,
} from "./measure.js";

const SECONDS = 10;

export async function ranking(t) {
  const kettles = (shop) =>
    `id,title,price\n${times(500, (i) => `${i},Pike K${1000 + i} Steel Kettle,${((30 + shop + (i % 40)) / (shop === 0 ? 100 : 1)).toFixed(2)}\n`).join("")}`;
  const hung = await startShop(t, hang);
  const system = await deploy(t, {
    files: Object.fromEntries(times(20, (shop) => [`${shop}.csv`, kettles(shop)])),
    retailers: { ...named(20, (shop) => feed(`${shop}.csv`)), hung: hung.retailer({ pause_after_failures: 0 }) },
  });
  const rows = [];
  for (const deadline_ms of [300, 1000]) {
    const runs = [];
    for (let i = 0; i < 20; i++) {
      let text;
      const ms = await timed(
        async () => (text = await (await system.get("/v1/search", { q: "kettle", limit: 200, deadline_ms })).text()),
      );
      const result = JSON.parse(text);
      runs.push({ ms, offers: result.offer_count + result.other_count });
    }
    const slowest = Math.max(...runs.map(({ ms }) => ms));
    rows.push([`${deadline_ms} ms`, `${whole(slowest)} ms`, whole(Math.min(...runs.map(({ offers }) => offers)))]);
  }
  hung.close();
  printTable("20 feeds of 500 kettles and a hung shop", ["Deadline", "Slowest of 20", "Fewest offers ranked"], rows);
}

async function beside(t, label, clients, badRetailer) {
  const shop = await startSlowShop(t);
  const settings = { cache_s: 0, merge_requests: false, pause_after_failures: 0 };
  const system = await deploy(t, {
    retailers: { ...named(3, () => shop.retailer({}, "/20")), bad: { ...(await badRetailer(shop)), ...settings } },
  });
  const [healthy] = await Promise.all([
    steadyLoad(t, system, {
      query: "q=mug+#&retailers=shop0,shop1,shop2",
      perSecond: 100,
      seconds: SECONDS,
      deadlineMs: 1000,
      retailersOk: 3,
    }),
    wrk(t, `${system.url}/v1/search?q=mug&retailers=bad&deadline_ms=3000`, { clients, seconds: SECONDS }),
  ]);
  const peaks = [system.frontend, system.brokers[0], system.worker].map(({ pid }) => whole(megabytes(pid, "VmHWM")));
  return [label, percent(healthy.useful, healthy.sent), peaks.join(", ")];
}

export async function neighbours() {
  const attributes = `<html><body><div ${times(50_000, (i) => `a${i}="1"`).join(" ")}>Mug 5.00 €</div></body></html>`;
  const items = Buffer.from(JSON.stringify({ items: times(480_000, () => ({ title: "Mug", price: 5 })) }));
  const cases = [
    ["A shop of 1 s with 400 clients", 400, () => (shop) => shop.retailer({}, "/1000")],
    [
      "A page with 50,000 attributes in one tag, 8 clients",
      8,
      (t) => async () => ({
        kind: "html",
        currency: "EUR",
        obey_robots: false,
        url: `${(await startShop(t, () => attributes)).url}/?q={query}`,
      }),
    ],
    ["A reply of 480,000 items, 8 clients", 8, (t) => async () => (await startShop(t, () => items)).retailer()],
  ];
  const rows = [];
  for (const [label, clients, make] of cases) rows.push(await scoped((t) => beside(t, label, clients, make(t))));
  printTable(
    "Healthy searches beside a bad neighbour",
    ["Beside", "Complete and in time", "Peak MB of front end, broker and worker"],
    rows,
  );
}
