import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deploy, feed, statuses } from "../support/deployment.js";
import { connectPeer, request } from "../support/peer.js";
import { validator } from "../support/schema.js";
import { defer, output, PRICEBUSTER, ROOT, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

const [checkHeader, checkBody] = ["header", "body"].map((name) =>
  validator(JSON.parse(readFileSync(`${ROOT}/proto/schemas/${name}.json`))),
);
const files = {
  "a.csv": "title,price,sale_price,shipping,price_breaks,stock,condition\nKettle,24.90,20,DE:3.00,10:18,5,used\n",
};
const settings = { files, retailers: { a: feed("a.csv", { add_tax_percent: 19, ships_to: ["DE"] }) } };

test("the example worker serves its retailer, also over CURVE and after the broker restarts", async (t) => {
  const keys = tempFolder(t);
  await output(t, PRICEBUSTER, ["keygen", keys]);
  const system = await deploy(t, { broker: { keys } });
  const worker = start(t, process.execPath, [`${ROOT}/deploy/examples/worker.js`, system.endpoints[0], keys]);
  await system.workersAre("corner-shop", 1);
  assert.equal((await system.search({ q: "tin mug" })).best.total.amount, "15.40");
  await system.brokers[0].stop("SIGKILL");
  system.launch("broker");
  await until(async () => (await system.search({ q: "orbit x2" })).best);
  assert.equal(await worker.stop(), 0);
});

test("what brokers and workers send fits the schemas", async (t) => {
  const system = await deploy(t, settings);
  const peer = connectPeer(t, system.endpoints[0]);
  await peer.send({ type: "watch" });
  await peer.send({ type: "hello", retailers: [{ name: "own", slots: 1 }] });
  await peer.send({ type: "permit_request", permit: 1, retailer: "own", budget_ms: 1000 });
  for (const retailer of ["a", "own"]) await peer.send(request(retailer, "kettle"));
  await until(
    () =>
      ["directory", "welcome", "permit", "job"].every((type) => peer.ofType(type).length > 0) &&
      peer.received.some(({ body }) => body),
  );
  for (const { header } of peer.received) checkHeader(header);
  checkBody(peer.received.find(({ body }) => body).body);

  const examples = readFileSync(`${ROOT}/proto/README.md`, "utf8")
    .match(/^\{.*\}$/gm)
    .map(JSON.parse);
  for (const example of examples) (example.v ? checkHeader : checkBody)(example);
});

test("a broker reads a batch, and sends batches only to a peer that has sent one", async (t) => {
  const system = await deploy(t, settings);
  const requests = ["x", "y", "z"].map((retailer) => request(retailer, "kettle"));
  const [plain, batching] = [1, 2].map(() => connectPeer(t, system.endpoints[0]));
  const pieces = requests.map((each) => JSON.stringify({ v: 1, ...each })).map((text) => `${text.length}:${text}0:`);
  await batching.sendRaw(['{"v":1,"type":"batch"}', pieces.join("")]);
  const { body } = await until(() => batching.ofType("batch")[0]);
  assert.deepEqual(body.match(/(?<="retailer":")\w/g), ["x", "y", "z"]);

  for (const each of requests) await plain.send(each);
  await until(() => plain.ofType("reply").length === 3);
});

test("malformed messages are counted and dropped, and a huge frame ends the connection", async (t) => {
  const system = await deploy(t, settings);
  const peer = connectPeer(t, system.endpoints[0]);
  const malformed = [
    [""],
    [Buffer.from([0xff, 0xfe])],
    ["[".repeat(100_000)],
    ['{"v":9,"type":"watch"}'],
    ['{"v":1,"type":"request"}'],
    ["{}", "{}", "{}"],
    ['{"v":1,"type":"batch"}', "9:{}0:"],
  ];
  for (const frames of malformed) await peer.sendRaw(frames);
  await until(
    async () => (await system.brokers[0].metric('dropped_messages_total{kind="malformed"')) === malformed.length,
  );
  await peer.sendRaw([Buffer.alloc(5 << 20)]);
  await until(() => peer.events.includes("disconnected"));
  assert.equal((await system.search({ q: "kettle" })).complete, true);
});

test("a worker's malformed body is its retailer's error", async (t) => {
  const system = await deploy(t, settings);
  const peer = connectPeer(t, system.endpoints[0]);
  const heartbeat = setInterval(() => peer.send({ type: "hello", retailers: [{ name: "own", slots: 1 }] }), 100);
  defer(t, () => clearInterval(heartbeat));
  await system.workersAre("own", 1);
  const open = system.search({ q: "kettle" });
  const [{ header }] = await until(() => peer.ofType("job").length > 0 && peer.ofType("job"));
  await peer.send(
    { type: "result", job: header.job, retailer: "own", status: "ok" },
    { offers: [{ title: "Kettle", currency: "EUR", price: "0" }] },
  );
  assert.deepEqual(statuses(await open), { a: "ok", own: "error" });
});
