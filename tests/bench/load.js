import { setTimeout as sleep } from "node:timers/promises";
import { deploy } from "../support/deployment.js";
import { echo, hang, startShop } from "../support/shop.js";
import { times, until } from "../support/wait.js";
import { megabytes, percent, printTable, scoped, steadyLoad, timed, whole, wrk } from "./measure.js";
import { startNginxShops } from "./nginx_shops.js";

const DIFFERENT_SEARCHES = "q=orbit+x#";
const OVERLOAD_ROUNDS = 5;

/** Three healthy shops, and one that hangs and is never paused. */
async function deployWithHungShop(t) {
  const shops = await startNginxShops(t);
  const hung = await startShop(t, hang);
  const system = await deploy(t, {
    retailers: { ...shops.retailers(3), hung: hung.retailer({ pause_after_failures: 0 }) },
  });
  return { system, hung };
}

export async function open() {
  const rows = [];
  for (const count of [2000, 10_000, 10_000, 10_000]) {
    await scoped(async (t) => {
      const { system, hung } = await deployWithHungShop(t);
      const pids = [system.frontend, system.brokers[0], system.worker].map(({ pid }) => pid);
      const memory = (field) => pids.reduce((sum, pid) => sum + megabytes(pid, field), 0);
      const idle = memory("VmRSS");
      const load = await steadyLoad(t, system, {
        query: DIFFERENT_SEARCHES,
        perSecond: count / 4,
        seconds: 20,
        deadlineMs: 4000,
        retailersOk: 3,
      });
      rows.push([
        whole(count),
        whole(load.sent),
        percent(load.in_time, load.sent),
        percent(load.whole, load.sent),
        `${whole((1000 * (memory("VmHWM") - idle)) / count)} KB`,
      ]);
      hung.close();
    });
  }
  printTable(
    "Open searches under a 4 s deadline, with one hung shop",
    ["Open at once", "Searches", "Inside the deadline", "With all healthy shops", "Memory for each"],
    rows,
  );
}

export async function overload(t) {
  const seconds = 15;
  const shops = await startNginxShops(t);
  const system = await deploy(t, { retailers: shops.retailers(10) });
  const rows = [];
  while (rows.length < OVERLOAD_ROUNDS) {
    const peak = await wrk(t, `${system.url}/v1/search?q=orbit+x`, { clients: 64, numbered: true });
    const load = await steadyLoad(t, system, {
      query: DIFFERENT_SEARCHES,
      perSecond: Math.round(3 * peak),
      seconds,
      deadlineMs: 3000,
      retailersOk: 10,
    });
    rows.push([
      `${whole(peak)}/s`,
      `${whole(load.sent / seconds)}/s`,
      `${whole(load.useful / seconds)}/s, ${percent(load.useful / seconds, peak, 0)} of the peak`,
      `${whole(load.refused / seconds)}/s`,
      percent(load.sent - load.useful - load.refused, load.sent),
      `${whole(load.refusal_p99_us / 1000)} ms`,
    ]);
  }
  printTable(
    "Three times the peak load",
    ["Peak", "Offered", "Complete and in time", "Refused with 503", "Neither", "99% of refusals within"],
    rows,
  );
}

export async function recovery(t) {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  const rows = [];
  for (const signal of ["SIGKILL", "SIGSTOP"]) {
    const worker = system.launch("worker");
    await system.workersAre("a", 2);
    rows.push([
      `A worker is noticed gone after ${signal}`,
      await timed(() => (worker.signal(signal), system.workersAre("a", 1))),
    ]);
    await worker.stop("SIGKILL");
  }
  await system.brokers[0].stop("SIGKILL");
  await sleep(5000);
  rows.push([
    "A restarted broker serves a complete search",
    await timed(() => (system.launch("broker"), until(async () => (await system.search({ q: "mug" })).complete))),
  ]);
  printTable(
    "Recovery",
    ["", "After"],
    rows.map(([label, ms]) => [label, `${whole(ms)} ms`]),
  );
}

export async function soak(t) {
  const seconds = 600;
  const { system, hung } = await deployWithHungShop(t);
  // The first worker is never killed, so that its memory can be watched too.
  const victims = times(2, () => system.launch("worker"));
  const watched = [system.frontend, system.brokers[0], system.worker];
  const samples = [];
  let kills = 0;
  const killing = setInterval(() => {
    victims.shift().signal("SIGKILL");
    victims.push(system.launch("worker"));
    if (++kills % 40 === 0 || kills === 199) samples.push(watched.map(({ pid }) => whole(megabytes(pid))).join(", "));
  }, 3000);
  const load = await steadyLoad(t, system, {
    query: DIFFERENT_SEARCHES,
    perSecond: 500,
    seconds,
    deadlineMs: 4000,
    retailersOk: 3,
  });
  clearInterval(killing);
  hung.close();
  printTable(
    "Ten minutes with a worker killed every 3 s",
    [
      "Searches",
      "Answered",
      "Inside the deadline",
      "With all healthy shops",
      "MB of front end, broker and worker, every 2 minutes",
    ],
    [[whole(load.sent), whole(load.answered), whole(load.in_time), whole(load.whole), samples.slice(0, 5).join("; ")]],
  );
}
