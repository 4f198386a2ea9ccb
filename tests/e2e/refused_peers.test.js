import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { configure, deploy, feed, metric } from "../support/deployment.js";
import { connectPeer } from "../support/peer.js";
import { freePort, output, PRICEBUSTER, start, tempFolder, writeFiles } from "../support/system.js";
import { times, until } from "../support/wait.js";

const settings = { files: { "a.csv": "title,price\nKettle,24.90\n" }, retailers: { a: feed("a.csv") } };

test("the broker says once why it refuses a worker with the wrong keys, and counts each attempt", async (t) => {
  const [keys, others, mixed] = times(3, () => tempFolder(t));
  for (const folder of [keys, others]) await output(t, PRICEBUSTER, ["keygen", folder]);
  const read = (folder, name) => readFileSync(`${folder}/${name}`, "utf8");
  writeFiles(mixed, { "broker.pub": read(keys, "broker.pub"), "worker.key": read(others, "worker.key") });
  const system = await configure(t, { ...settings, broker: { keys } });
  const broker = await system.launchWatched("broker");
  const refusals = (cause) => broker.metric(`refused_connections_total{cause="${cause}"`);

  system.launch("worker", "--keys", mixed);
  await until(async () => (await refusals("unlisted_key")) >= 2);
  const lines = broker.stderr.match(/.*refused a key.*/g);
  assert.equal(lines.length, 1);
  assert.ok(lines[0].includes(`${read(others, "worker.pub").trim()} at 127.0.0.1`), lines[0]);

  assert.equal(await refusals("handshake"), 0);
  system.launch("worker", "--keys", others);
  await until(() => /another broker\.pub/.test(broker.stderr));
});

test("a broker that is short of descriptors turns peers away, and goes on serving the others", async (t) => {
  const system = await configure(t, settings);
  const admin = `127.0.0.1:${await freePort()}`;
  const script = 'ulimit -n 64; exec "$0" broker -c "$1" --admin-listen "$2"';
  const broker = start(t, "bash", ["-c", script, PRICEBUSTER, system.config, admin]);
  for (const role of ["frontend", "worker"]) system.launch(role);
  await system.ready();
  times(60, () => connectPeer(t, system.endpoints[0], { reconnectInterval: 60_000 }));
  await until(async () => (await metric(`http://${admin}`, 'refused_connections_total{cause="no_descriptors"')) > 0);
  await until(() => /few descriptors are left/.test(broker.stderr));
  assert.equal((await system.search({ q: "kettle" })).complete, true);
});

test("ids that a worker of one's own repeats are made unique, whatever their order", async (t) => {
  const system = await deploy(t, {});
  const worker = connectPeer(t, system.endpoints[0]);
  const hello = setInterval(() => worker.send({ type: "hello", retailers: [{ name: "mine", slots: 1 }] }), 200);
  try {
    await system.workersAre("mine", 1);
    const offer = (id, price) => ({ id, title: "Kettle", price, currency: "EUR" });
    const offers = [offer("k", "12"), offer("k", "10"), offer("k#2", "11"), offer("k", "13")];
    for (const [round, sent] of [offers, [...offers].reverse()].entries()) {
      const result = system.search({ q: "kettle", max_age_s: 0 });
      const { job } = (await until(() => worker.ofType("job")[round])).header;
      await worker.send({ type: "result", job, retailer: "mine", status: "ok" }, { offers: sent });
      assert.deepEqual(
        (await result).offers.map(({ id }) => id),
        ["k", "k#2", "k#3", "k#4"],
      );
    }
  } finally {
    clearInterval(hello);
  }
});
