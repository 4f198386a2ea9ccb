import assert from "node:assert/strict";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { test } from "node:test";
import { curveKeyPair } from "zeromq";
import { deploy, feed } from "../support/deployment.js";
import { connectPeer, request } from "../support/peer.js";
import { output, PRICEBUSTER, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

const settings = { files: { "a.csv": "title,price\nKettle,24.90\n" }, retailers: { a: feed("a.csv") } };

test("with CURVE, each key can do its own job and a stranger nothing", async (t) => {
  const keys = tempFolder(t);
  await output(t, PRICEBUSTER, ["keygen", keys]);
  const key = (name) => readFileSync(`${keys}/${name}`, "utf8").trim();
  assert.equal(statSync(`${keys}/broker.key`).mode & 0o077, 0);
  const before = key("broker.key");
  await output(t, PRICEBUSTER, ["keygen", keys]);
  assert.equal(key("broker.key"), before);

  const system = await deploy(t, { ...settings, broker: { keys } });
  assert.equal((await system.search({ q: "kettle" })).complete, true);
  const peer = ({ publicKey, secretKey }) =>
    connectPeer(t, system.endpoints[0], {
      curveServerKey: key("broker.pub"),
      curvePublicKey: publicKey,
      curveSecretKey: secretKey,
    });
  const holderOf = (role) => peer({ publicKey: key(`${role}.pub`), secretKey: key(`${role}.key`) });
  const forbidden = (count) =>
    until(async () => (await system.brokers[0].metric('dropped_messages_total{kind="forbidden"')) === count);

  const frontend = holderOf("frontend");
  await frontend.send(request("a", "kettle"));
  await until(() => frontend.ofType("reply").length === 1);
  await frontend.send({ type: "hello", retailers: [{ name: "intruder", slots: 1 }] });
  await forbidden(1);

  const worker = holderOf("worker");
  await worker.send(request("a", "kettle"));
  await forbidden(2);

  const stranger = peer(curveKeyPair());
  const plain = connectPeer(t, system.endpoints[0]);
  for (const each of [stranger, plain]) await each.send(request("a", "kettle"));
  await until(() => stranger.events.includes("refused") && plain.events.includes("disconnected"));
  assert.deepEqual([worker.received, stranger.received, plain.received], [[], [], []]);
  assert.deepEqual(Object.keys(await system.retailers()), ["a"]);
});

test("API keys guard searches, each with its own rate limit", async (t) => {
  const api_keys = {
    site: { key: "site-secret-0123456789", rate_limit: ["2/h"] },
    staff: { key: "staff-secret-0123456789" },
  };
  const system = await deploy(t, { files: settings.files, frontend: { api_keys } });
  const ask = (key, path = "/v1/search") =>
    system.get(path, { q: "kettle" }, { headers: key ? { Authorization: `Bearer ${key}` } : {} });
  const status = async (...args) => (await ask(...args)).status;
  for (const path of ["/v1/search", "/v1/search/stream", "/v1/retailers"]) assert.equal(await status(null, path), 401);
  assert.equal(await status("site-secret"), 401);
  assert.equal(await status(null, "/healthz"), 200);
  assert.deepEqual([await status(api_keys.site.key), await status(api_keys.site.key)], [200, 200]);
  const refused = await ask(api_keys.site.key);
  assert.deepEqual([refused.status, Number(refused.headers.get("retry-after")) > 3000], [429, true]);
  assert.equal(await status(api_keys.staff.key), 200);
});

test("only listed origins get CORS headers", async (t) => {
  const system = await deploy(t, { ...settings, frontend: { cors_origins: ["https://compare.example"] } });
  const allowed = async (Origin, method) =>
    (await system.get("/v1/search", { q: "kettle" }, { method, headers: { Origin } })).headers.get(
      "access-control-allow-origin",
    );
  assert.equal(await allowed("https://compare.example", "GET"), "https://compare.example");
  assert.equal(await allowed("https://compare.example", "OPTIONS"), "https://compare.example");
  assert.equal(await allowed("https://compare.example.other.example", "GET"), null);
});

test("web_root serves a user's site, and nothing beside it", async (t) => {
  const files = { ...settings.files, "site/index.html": "<h1>Mine</h1>", "site/.env": "hidden" };
  const system = await deploy(t, { ...settings, files, frontend: { web_root: "site" } });
  symlinkSync("../a.csv", `${system.folder}/site/link.csv`);
  assert.equal(await (await system.get("/")).text(), "<h1>Mine</h1>");
  for (const path of ["/../a.csv", "/%2e%2e/a.csv", "/.env", "/link.csv"]) {
    const response = await new Promise((resolve) => get(system.url, { path, agent: false }, resolve));
    assert.equal(response.resume().statusCode, 404, path);
  }
});
