import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, deploy, feed } from "../support/deployment.js";
import { echo, startShop } from "../support/shop.js";
import { childrenOf, commandOf, isAlive, PRICEBUSTER, run, tempFolder } from "../support/system.js";
import { gate, until } from "../support/wait.js";

const settings = { files: { "a.csv": "title,price\nKettle,24.90\n" }, retailers: { a: feed("a.csv") } };

test("SIGTERM lets an open search and its calls finish", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer(), b: shop.retailer() } });
  const open = system.search({ q: "mug" });
  await until(() => shop.calls.length === 2);
  const exits = [system.worker.stop()];
  await system.ready(0);
  exits.push(system.frontend.stop());
  await until(() =>
    system.get("/healthz").then(
      () => false,
      () => true,
    ),
  );
  released.open();
  assert.equal((await open).offer_count, 2);
  assert.deepEqual(await Promise.all(exits), [0, 0]);
});

test("up restarts each child that dies, and stops them all", async (t) => {
  const system = await configure(t, settings);
  const up = system.launch("up", "--workers", "2");
  await system.ready(2);
  for (const role of ["worker", "broker", "frontend"]) {
    const victim = childrenOf(up.pid).find((pid) => commandOf(pid).includes(` ${role} `));
    process.kill(victim, "SIGKILL");
    await until(() => childrenOf(up.pid).filter((pid) => pid !== victim).length === 4);
    await until(async () => (await system.search({ q: "kettle" })).best);
  }
  const children = childrenOf(up.pid);
  assert.equal(await up.stop(), 0);
  assert.deepEqual(children.filter(isAlive), []);
});

test("up leaves no child behind when it is killed", async (t) => {
  const system = await configure(t, settings);
  const up = system.launch("up");
  await system.ready();
  const children = childrenOf(up.pid);
  assert.equal(children.length, 3);
  up.signal("SIGKILL");
  await until(() => !children.some(isAlive));
});

test("a port in use is an error", async (t) => {
  const system = await deploy(t, settings);
  for (const command of ["frontend", "broker", "up"]) {
    const second = system.launch(command);
    assert.equal(await second.exited, 1, command);
    assert.match(second.stderr, /already in use/i);
  }
});

test("a faulty configuration exits 2 with file, line and a remedy", async (t) => {
  const retailer = '[retailers.a]\nkind = "feed"\nsource = "a.csv"\n';
  const faults = [
    ["[search]\n\ndeadlin_ms = 300\n", /c\.toml:3.*deadline_ms/],
    ["[serach]\n", /c\.toml:1.*search/],
    ['[search]\ndeadline_ms = "soon"\n', /c\.toml:2.*deadline_ms/],
    ["[search\n", /c\.toml:1/],
    [`${retailer}shiping = "4"\n`, /c\.toml:4.*shipping/],
    [`${retailer}fields = { titel = "Name" }\n`, /c\.toml:4.*title/],
    [`${retailer}rate_limit = ["2/week"]\n`, /c\.toml:4.*rate_limit/],
    [`${retailer}currency = "Euro"\n`, /c\.toml:4.*currency/],
    [`${retailer}discount_percent = 100\n`, /c\.toml:4.*discount_percent/],
    ['[retailers.a]\nkind = "fed"\n', /c\.toml:2.*feed/],
    ['[retailers.a]\nkind = "feed"\nsource = "gone.csv"\n', /c\.toml:3.*gone\.csv/],
    ['[retailers.a]\nkind = "json"\nurl = "file:///etc/hosts"\n', /c\.toml:3.*http/],
    ['[retailers.a]\nkind = "json"\nurl = "http://127.0.0.1:9/?k=${PB_UNSET}"\n', /c\.toml:3.*PB_UNSET/],
    [`[broker]\nlisten = "tcp://0.0.0.0:5555"\n${retailer}`, /insecure/],
  ];
  for (const [text, message] of faults) {
    const cwd = tempFolder(t, { ...settings.files, "c.toml": text });
    const { status, stderr } = await run(t, PRICEBUSTER, ["up", "--config", "c.toml"], { cwd });
    assert.equal(status, 2, text);
    assert.match(stderr, message);
  }
});

test("a front end needs none of the workers' secrets or files", async (t) => {
  const retailers = { a: feed("elsewhere.csv"), b: { preset: "mouser", api_key: "${PB_UNSET}" } };
  const system = await configure(t, { retailers });
  system.launch("frontend");
  assert.deepEqual(Object.keys(await until(system.retailers)), ["a", "b"]);
});

test("a limit on open files that is too low is reported", async (t) => {
  const system = await configure(t, settings);
  const { stderr } = await run(t, "bash", [
    "-c",
    'ulimit -n 200; "$0" frontend -c "$1" & until "$0" probe "$2"; do sleep 0.05; done; kill $!; wait',
    PRICEBUSTER,
    system.config,
    `${system.url}/healthz`,
  ]);
  assert.match(stderr, /open-file limit is too low/);
});
