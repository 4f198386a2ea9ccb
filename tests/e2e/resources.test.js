// Processes that run short of a reader, of descriptors or of memory.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { configure, feed, metric } from "../support/deployment.js";
import { echo, startShop, withStatus } from "../support/shop.js";
import { childrenOf, defer, freePort, output, PRICEBUSTER, start } from "../support/system.js";
import { times, until } from "../support/wait.js";

test("a worker whose standard error is not read goes on, counts the lost lines, and can be stopped", async (t) => {
  const shop = await startShop(t, (call, response) => (call.q === "cup" ? echo(call) : withStatus(response, 500)));
  const names = times(100, (i) => `shop-${i}-${"x".repeat(50)}`);
  const system = await configure(t, {
    retailers: Object.fromEntries(names.map((name) => [name, shop.retailer({ pause_after_failures: 0 })])),
  });
  system.launch("broker");
  system.launch("frontend");
  const admin = `127.0.0.1:${await freePort()}`;
  await output(t, "mkfifo", [`${system.folder}/log`]);
  const worker = start(t, "sh", [
    "-c",
    'exec "$0" worker --config "$1" --admin-listen "$2" 2<>"$3"',
    ...[PRICEBUSTER, system.config, admin, `${system.folder}/log`],
  ]);
  await until(async () => (await system.search({ q: "cup" })).complete);
  await until(async () => (await system.search({ q: "mug" })) && metric(`http://${admin}`, "dropped_log_lines_total"));
  assert.equal((await system.search({ q: "cup" })).complete, true);
  assert.equal(await worker.stop(), 0);
});

test("a front end turns connections away before it runs out of descriptors", async (t) => {
  const system = await configure(t, {});
  const frontend = start(t, "prlimit", ["--nofile=200", PRICEBUSTER, "frontend", "--config", system.config]);
  await until(async () => (await system.get("/healthz")).ok);
  const sockets = times(300, () => connect(Number(new URL(system.url).port), "127.0.0.1").on("error", () => {}));
  defer(t, () => sockets.forEach((socket) => socket.destroy()));
  await once(sockets.at(-1).resume(), "close");
  // It would have been among the last to close, had it waited for a descriptor.
  assert.ok(sockets.filter((socket) => !socket.destroyed).length > 50);
  sockets.forEach((socket) => socket.destroy());
  system.launch("broker");
  await until(async () => (await system.metric("brokers_up")) === 1);
  assert.doesNotMatch(frontend.stderr, /Too many open files/);
});

test("up shares eight worker processes among many retailers", async (t) => {
  const system = await configure(t, {
    files: { "a.csv": "title,price\nKettle,24.90\n" },
    retailers: Object.fromEntries(times(30, (i) => [`shop${i}`, feed("a.csv")])),
  });
  const up = system.launch("up");
  await until(async () => (await system.search({ q: "kettle" })).offer_count === 30);
  assert.equal(childrenOf(up.pid).length, 2 + 8);
});
