// Links that fail without a word, and peers that stop reading.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { configure, deploy, feed } from "../support/deployment.js";
import { connectPeer, request } from "../support/peer.js";
import { startRelay } from "../support/relay.js";
import { echo, startShop } from "../support/shop.js";
import { defer, output, PRICEBUSTER, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const kettle = { files: { "a.csv": "title,price\nKettle,24.90\n" }, retailers: { a: feed("a.csv") } };

async function allComplete(system) {
  for (const { complete, retailers } of await Promise.all(times(4, (i) => system.search({ q: `kettle ${i}` }))))
    assert.ok(complete, JSON.stringify(retailers));
}

for (const forgotten of [0, 1]) {
  test(`searches finish when a firewall forgets connection ${forgotten} of a front end`, async (t) => {
    const system = await configure(t, kettle);
    const relay = await startRelay(t, system.endpoints[0]);
    system.launch("broker");
    system.launch("worker");
    const direct = await system.launchFrontend();
    await direct.workersAre("a", 1);
    system.launch("frontend", "--broker", relay.endpoint);
    await system.ready();
    await until(() => relay.connections.length === 2);
    await allComplete(system);
    Object.assign(relay.connections[forgotten], { outward: false, inward: false });
    await allComplete(system);
  });
}

for (const role of ["frontend", "worker"]) {
  for (const direction of ["outward", "inward"]) {
    test(`a ${role}'s link that fails ${direction} only fails over`, async (t) => {
      const shop = await startShop(t, echo);
      // With so many, some have their home at the broker behind the relay.
      const retailers = Object.fromEntries(times(24, (i) => [`shop${i}`, shop.retailer()]));
      const system = await configure(t, { brokers: 2, retailers });
      const brokers = await Promise.all(times(2, (i) => system.launchWatched("broker", "--index", String(i))));
      const relay = await startRelay(t, system.endpoints[0]);
      system.launch(role, "--broker", `${relay.endpoint},${system.endpoints[1]}`);
      system.launch(role === "worker" ? "frontend" : "worker");
      for (const broker of brokers) await until(async () => (await broker.metric("workers{")) === 24);
      await until(async () => (await system.search({ q: "mug" })).complete && brokers[0].metric("calls_total"));
      relay[direction] = false;
      await allComplete(system);
    });
  }
}

test("the replies for a front end that does not read are bounded in bytes", async (t) => {
  const system = await configure(t, {});
  const broker = await system.launchWatched("broker");
  const worker = connectPeer(t, system.endpoints[0]);
  let sending = Promise.resolve();
  const inTurn = (...message) => (sending = sending.then(() => worker.send(...message)));
  const heartbeat = setInterval(() => inTurn({ type: "hello", retailers: [{ name: "own", slots: 200 }] }), 100);
  defer(t, () => (clearInterval(heartbeat), sending));
  await until(async () => (await broker.metric("workers{")) === 1);

  const relay = await startRelay(t, system.endpoints[0]);
  const frontend = connectPeer(t, relay.endpoint);
  for (let i = 0; i < 120; i++) await frontend.send({ ...request("own", `mug ${i}`), search_id: `s${i}` });
  await until(() => worker.ofType("job").length === 120);
  relay.connections[0].stopReading();
  const body = { padding: "x".repeat(1 << 20) };
  for (const { header } of worker.ofType("job"))
    await inTurn({ type: "result", job: header.job, retailer: "own", status: "ok" }, body);
  await until(async () => (await broker.metric("slots_in_use")) === 0);
  const dropped = await broker.metric('dropped_messages_total{kind="peer_full"');
  assert.ok(dropped > 20 && dropped <= 120 - 64, `${dropped} were dropped`);
});

test("the broker's key is changed one process at a time", async (t) => {
  const [old, next] = [tempFolder(t), tempFolder(t)];
  await output(t, PRICEBUSTER, ["keygen", old]);
  cpSync(old, next, { recursive: true });
  rmSync(`${next}/broker.key`);
  await output(t, PRICEBUSTER, ["keygen", next]);
  assert.equal(readFileSync(`${next}/broker.pub`, "utf8").trim().split("\n").length, 2);

  const system = await configure(t, { ...kettle, brokers: 2, broker: { keys: next } });
  const brokers = times(2, (i) => system.launch("broker", "--index", String(i), "--keys", old));
  system.launch("frontend");
  system.launch("worker");
  await system.ready();
  for (const [index, broker] of brokers.entries()) {
    await until(async () => (await system.metric("brokers_up")) === 2);
    await broker.stop();
    await allComplete(system);
    const renewed = await system.launchWatched("broker", "--index", String(index));
    await until(async () => (await renewed.metric("workers{")) === 1);
    await allComplete(system);
  }
});

test("a worker that has no descriptor left outlasts a silent broker", async (t) => {
  const system = await deploy(t, kettle);
  const limit = (files) => output(t, "prlimit", ["--pid", String(system.worker.pid), `--nofile=${files}:`]);
  await limit(3);
  system.brokers[0].signal("SIGSTOP");
  await until(() => /cannot open a socket.*Too many open files/.test(system.worker.stderr));
  await limit(1024);
  system.brokers[0].signal("SIGCONT");
  await until(async () => (await system.search({ q: "kettle" })).best);
});
