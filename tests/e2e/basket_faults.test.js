import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { lineStatuses, partsMarket, priceList, sendList, THREE_LINES, THREE_SHOPS } from "../support/basket.js";
import { deploy, statuses } from "../support/deployment.js";
import { echo, hang, startShop, withStatus } from "../support/shop.js";
import { isAlive } from "../support/system.js";
import { times, until } from "../support/wait.js";

const mugs = (count) => times(count, (i) => ({ q: `mug m${100 + i}` }));
const allPriced = (basket) => assert.deepEqual(new Set(lineStatuses(basket)), new Set(["priced"]));

/** The front end has no other child, but any of its threads may start this one. */
const solverOf = ({ frontend: { pid } }) =>
  until(() =>
    readdirSync(`/proc/${pid}/task`)
      .map((thread) => Number(readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8")))
      .find(Boolean),
  );

test("a failing and a silent retailer are reported, and the plan is made from the rest", async (t) => {
  const failing = await startShop(t, (call, response) => withStatus(response, 500));
  const silent = await startShop(t, hang);
  const retailers = { ...THREE_SHOPS.retailers, failing: failing.retailer(), silent: silent.retailer() };
  const system = await deploy(t, { ...THREE_SHOPS, retailers });
  // There are more lines than are searched at once, and those that can be bought come last.
  const basket = await priceList(system, { lines: [...mugs(70), ...THREE_LINES], deadline_ms: 6000 });
  assert.deepEqual([basket.total.amount, basket.complete, basket.lines[0].status], ["95.00", false, "unanswered"]);
  assert.match(statuses(basket).failing, /error|paused/);
  assert.deepEqual([statuses(basket).a, statuses(basket).silent], ["ok", "timeout"]);
  silent.close();
});

test("a quota paces a list, and fails only the lines that its deadline has no room for", async (t) => {
  const shop = await startShop(t, echo);
  const retailers = { paced: shop.retailer({ rate_limit: ["30/1s"] }), spent: shop.retailer({ rate_limit: ["4/1h"] }) };
  const system = await deploy(t, { retailers });
  const paced = await priceList(system, { lines: mugs(75), retailers: ["paced"] });
  allPriced(paced);
  assert.deepEqual([paced.complete, shop.calls.length], [true, 75]);
  const spent = await priceList(system, { lines: mugs(10), retailers: ["spent"] });
  assert.deepEqual(new Set(lineStatuses(spent)), new Set(["priced", "unanswered"]));
  assert.equal(statuses(spent).spent, "rate_limited");
});

test("a shop that asks to slow down is asked again afterwards", async (t) => {
  const shop = await startShop(t, (call, response) =>
    shop.calls.length === 1 ? withStatus(response, 429, "", { "Retry-After": "1" }) : echo(call),
  );
  const system = await deploy(t, { retailers: { a: shop.retailer({ concurrency: 1 }) } });
  const basket = await priceList(system, { lines: mugs(6) });
  allPriced(basket);
  assert.deepEqual(basket.retailers, [{ name: "a", status: "ok", answered: 6, asked: 6 }]);
});

test("baskets past the limit are refused, and hanging up cancels them", async (t) => {
  const shop = await startShop(t, echo);
  const system = await deploy(t, { retailers: { a: shop.retailer({ rate_limit: ["1/60s"] }) } });
  const leaving = new AbortController();
  const list = { lines: mugs(5), deadline_ms: 900_000 };
  const paths = ["/v1/basket", "/v1/basket/stream"];
  for (const i of times(8, Number))
    sendList(system, list, { path: paths[i % 2], signal: leaving.signal }).catch(() => {});
  await until(async () => (await system.metric("open_baskets")) === 8 && (await system.retailers()).a.queued > 0);
  const refused = await sendList(system, list);
  assert.deepEqual([refused.status, refused.headers.get("Retry-After")], [503, "1"]);
  assert.match((await refused.json()).detail, /8 baskets/);
  leaving.abort();
  await until(async () => (await system.metric("open_baskets")) === 0 && (await system.retailers()).a.queued === 0);

  const interrupted = sendList(system, list);
  await until(async () => (await system.metric("open_baskets")) === 1);
  assert.equal(await system.frontend.stop(), 0);
  assert.equal((await interrupted).status, 503);
});

test("whatever becomes of the solver, the local search's plan stands", async (t) => {
  const { lines, ...market } = partsMarket(60, 15);
  const system = await deploy(t, market);
  for (const signal of ["SIGABRT", "SIGSTOP"]) {
    const answer = priceList(system, { lines });
    const solver = await solverOf(system);
    await until(() => /^Max address space\s+\d+/m.test(readFileSync(`/proc/${solver}/limits`, "utf8")));
    process.kill(solver, signal);
    const basket = await answer;
    allPriced(basket);
    assert.deepEqual([basket.proven, isAlive(solver)], [false, false]);
    const [bound, total, each] = [basket.lower_bound, basket.total, basket.compared.cheapest_each].map(({ amount }) =>
      Number(amount),
    );
    assert.ok(bound < total && total < each, `${bound} < ${total} < ${each}`);
  }
});
