// A quota and a shop's Retry-After hold, whichever processes restart.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { configure, deploy, statuses, toToml } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { gate, times, until } from "../support/wait.js";

/** One shop allows three calls an hour, and the other asks for an hour's pause. */
async function sparedShops(t) {
  const limited = await startShop(t, echo);
  const throttling = await startShop(t, (call, response) => withStatus(response, 429, "", { "Retry-After": "3600" }));
  return {
    retailers: { limited: limited.retailer({ rate_limit: ["3/h"] }), throttling: throttling.retailer() },
    calls: () => [limited.calls.length, throttling.calls.length],
  };
}

let searches = 0;
const bothRefuse = (system) =>
  until(async () => {
    const { limited, throttling } = statuses(await system.search({ q: `mug ${++searches}` }));
    return limited === "rate_limited" && throttling === "paused";
  });

test("with two brokers, through every restart and failover, without saved state", async (t) => {
  const shops = await sparedShops(t);
  const system = await deploy(t, { brokers: 2, retailers: shops.retailers });
  const reversed = ["--broker", [...system.endpoints].reverse().join()];
  await bothRefuse(system);

  for (const index of [0, 1]) {
    await system.brokers[index].stop("SIGKILL");
    await until(async () => (await system.metric("brokers_up")) === 1);
    await bothRefuse(system);
    rmSync(`${system.folder}/.pricebuster`, { recursive: true, force: true });
    system.brokers[index] = await system.launchWatched("broker", "--index", String(index));
    await until(async () => (await system.brokers[index].metric("workers{")) === 2);
    await bothRefuse(system);
  }
  for (const role of ["frontend", "worker"]) {
    await system[role].stop("SIGKILL");
    system.launch(role, ...reversed);
    await bothRefuse(system);
  }
  assert.deepEqual(shops.calls(), [3, 1]);
});

test("when up is killed and started again", async (t) => {
  const shops = await sparedShops(t);
  const system = await configure(t, { retailers: shops.retailers });
  for (let run = 0; run < 2; run++) {
    const up = system.launch("up");
    await bothRefuse(system);
    await up.stop("SIGKILL");
  }
  assert.deepEqual(shops.calls(), [3, 1]);
  assert.ok(existsSync(`${system.folder}/.pricebuster`));
});

test("changed settings keep the count of calls, but end a pause that was asked of the old ones", async (t) => {
  const shops = await sparedShops(t);
  const system = await configure(t, { retailers: shops.retailers });
  for (const key of ["spent", "new"]) {
    for (const retailer of Object.values(shops.retailers)) retailer.headers = { "X-Key": key };
    system.write({ "pricebuster.toml": toToml(system.sections) });
    const up = system.launch("up");
    await bothRefuse(system);
    await up.stop();
  }
  assert.deepEqual(shops.calls(), [3, 2]);
});

test("a state folder that cannot be written, or holds a damaged file, costs only a warning", async (t) => {
  const { retailers, calls } = await sparedShops(t);
  const faults = [
    [{ ".pricebuster": "a file" }, /cannot keep the counts.*state_dir/],
    [{ ".pricebuster/quotas/limited.0.calls": '17\n{"v"' }, /cannot read the saved counts/],
  ];
  for (const [files, warning] of faults) {
    const system = await deploy(t, { files, retailers });
    await bothRefuse(system);
    await until(() => warning.test(system.brokers[0].stderr));
  }
  assert.deepEqual(calls(), [6, 2]);
});

test("clients that hang up spend no calls", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer({ concurrency: 1, rate_limit: ["20/h"] }) } });
  const first = system.search({ q: "cup" });
  await until(() => shop.calls.length === 1);
  const hangUp = new AbortController();
  const gone = times(15, (i) =>
    system
      .get(i % 2 ? "/v1/search" : "/v1/search/stream", { q: `mug ${i}` }, { signal: hangUp.signal })
      .then((response) => response.text()),
  );
  await until(async () => (await system.brokers[0].metric("queue_depth")) === 15);
  hangUp.abort();
  await Promise.allSettled(gone);
  await until(async () => (await system.brokers[0].metric("cancelled_requests_total")) === 15);
  released.open();
  await Promise.all([first, system.search({ q: "jug" })]);
  assert.deepEqual(
    shop.calls.map(({ q }) => q),
    ["cup", "jug"],
  );
});
