// What the front end gives to strangers, and what they can make it spend, with no setting changed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { configure, deploy, feed, metric } from "../support/deployment.js";
import { freePort } from "../support/system.js";
import { until } from "../support/wait.js";

const settings = { files: { "a.csv": "title,price\nKettle,24.90\n" }, retailers: { a: feed("a.csv") } };
const api_keys = { site: { key: "site-secret-0123456789" } };

async function askAs(system, Host, path = "/v1/search?q=kettle", headers = {}) {
  const options = { path, agent: false, headers: { Host, ...headers } };
  const response = await new Promise((resolve) => get(system.url, options, resolve));
  return { status: response.statusCode, body: await text(response) };
}

const socketTo = (system) => connect(new URL(system.url).port, "127.0.0.1").on("error", () => {});

test("without keys, only private and listed names are answered", async (t) => {
  const system = await deploy(t, { ...settings, frontend: { hosts: ["Prices.Example.com"] } });
  const allowed = ["localhost:8080", "10.1.2.3", "[::1]:80", "nas.local", "fe.shop.svc", "PRICES.example.com.:443"];
  for (const host of allowed) assert.equal((await askAs(system, host)).status, 200, host);
  for (const host of ["rebind.example", "127.0.0.1.rebind.example", "local.example", "x.prices.example.com"]) {
    for (const path of ["/v1/search?q=kettle", "/v1/retailers", "/metrics", "/", "/page.json"]) {
      const { status, body } = await askAs(system, host, path);
      assert.deepEqual([status, body.includes("frontend.hosts")], [421, true], `${host}${path}`);
    }
    for (const path of ["/healthz", "/readyz"]) assert.equal((await askAs(system, host, path)).status, 200);
  }
});

test("with keys, any name is answered, and metrics need a key or the admin address", async (t) => {
  const system = await configure(t, { ...settings, frontend: { api_keys } });
  const admin = `127.0.0.1:${await freePort()}`;
  system.launch("up", "--admin-listen", admin);
  await until(async () => (await metric(`http://${admin}`, 'retailer_workers{retailer="a"')) === 1);
  const withKey = { Authorization: `Bearer ${api_keys.site.key}` };
  assert.equal((await askAs(system, "any.example", "/v1/search?q=kettle", withKey)).status, 200);
  assert.equal((await askAs(system, "localhost", "/metrics")).status, 401);
  assert.equal((await askAs(system, "localhost", "/metrics", withKey)).status, 200);
});

test("a web_root that holds anything private is refused", async (t) => {
  const files = { ...settings.files, "site/b.csv": "title,price\n", "site/db/shop.db": "", "site/keys/x": "" };
  const roots = [
    [{ frontend: { web_root: "." } }],
    [{ frontend: { web_root: "site/../.." } }],
    [{ retailers: { b: feed("./site/b.csv") } }],
    [{ datasources: { shop: { url: "sqlite:site/db/shop.db" } } }],
    [{ broker: { keys: "site/keys" } }],
    [{}, (folder) => ["--keys", `${folder}/site/keys`]],
  ];
  for (const [more, flags = () => []] of roots) {
    const system = await configure(t, { ...settings, files, frontend: { web_root: "site" }, ...more });
    const frontend = system.launch("frontend", ...flags(system.folder));
    await until(() => frontend.stderr.includes("`frontend.web_root` would serve"));
  }
});

test("a client that trickles its request loses its connection, and delays no stop", async (t) => {
  const system = await deploy(t, settings);
  const trickle = () => {
    const socket = socketTo(system);
    socket.write("GET /healthz HTTP/1.1\r\nX-Slow: ");
    const timer = setInterval(() => socket.write("x"), 100);
    return socket.on("close", () => clearInterval(timer)).resume();
  };
  const closed = (socket) => new Promise((resolve) => socket.on("close", resolve));
  await closed(trickle());
  const second = trickle();
  const secondClosed = closed(second);
  await once(second, "connect");
  assert.equal(await system.frontend.stop(), 0);
  await secondClosed;
});

test("a body that no route takes is never read as a request", async (t) => {
  const system = await deploy(t, settings);
  const exchange = (request) => {
    const socket = socketTo(system);
    socket.write(request);
    return text(socket);
  };
  const statusLines = (reply) => reply.match(/HTTP\/1.1 \d+/g);
  const last = "GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n";
  const smuggling = `GET /readyz HTTP/1.1\r\nContent-Length: ${last.length}\r\n\r\n${last}`;
  assert.deepEqual(statusLines(await exchange(smuggling)), ["HTTP/1.1 200"]);
  const afterDelete = `DELETE /v1/search HTTP/1.1\r\n\r\n${last}`;
  assert.deepEqual(statusLines(await exchange(afterDelete)), ["HTTP/1.1 405", "HTTP/1.1 200"]);
});
