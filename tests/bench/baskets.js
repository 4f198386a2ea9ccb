import assert from "node:assert/strict";
import { partsMarket, priceList } from "../support/basket.js";
import { deploy } from "../support/deployment.js";
import { megabytes, percent, printTable, scoped, steadyLoad, timed, whole } from "./measure.js";

const share = (money, of) => `${(100 * (money.amount / of.amount - 1)).toFixed(2)}%`;

async function plan(t, lineCount, shopCount) {
  const { lines, ...market } = partsMarket(lineCount, shopCount);
  const system = await deploy(t, market);
  let basket;
  const ms = await timed(async () => (basket = await priceList(system, { lines })));
  assert.ok(basket.complete);
  return [
    `${whole(lineCount)} × ${shopCount}`,
    `${(ms / 1000).toFixed(1)} s`,
    basket.proven ? "proven" : share(basket.total, basket.lower_bound),
    share(basket.compared.cheapest_each, basket.total),
    `${whole(megabytes(system.frontend.pid, "VmHWM"))} MB`,
  ];
}

async function searchesBeside(t) {
  const { lines, ...market } = partsMarket(120, 20);
  const system = await deploy(t, market);
  const load = { query: "mpn=QX1007B", perSecond: 200, seconds: 20, deadlineMs: 300, retailersOk: 20 };
  const rows = [];
  for (const hasBasket of [false, true]) {
    let isSearching = true;
    const pricing = (async () => {
      while (hasBasket && isSearching) await priceList(system, { lines });
    })();
    const report = await steadyLoad(t, system, load);
    isSearching = false;
    await pricing;
    rows.push([
      hasBasket ? "One after another, of 120 lines" : "None",
      whole(report.sent),
      percent(report.in_time, report.sent),
    ]);
  }
  printTable(
    "200 searches a second over 20 feeds, with a deadline of 300 ms",
    ["Baskets", "Searches", "On time"],
    rows,
  );
}

export async function baskets() {
  const rows = [];
  for (const [lines, shops] of [
    [12, 5],
    [40, 20],
    [120, 20],
    [500, 60],
    [2000, 20],
  ])
    rows.push(await scoped((t) => plan(t, lines, shops)));
  printTable(
    "Baskets without a deadline",
    [
      "Lines × feeds",
      "Time",
      "Over the lower bound",
      "Cheapest for each line costs more by",
      "Front end's peak memory",
    ],
    rows,
  );
  await scoped(searchesBeside);
}
