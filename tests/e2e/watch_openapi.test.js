import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { deploy } from "../support/deployment.js";
import { validator } from "../support/schema.js";
import { startShop } from "../support/shop.js";
import { HEADPHONES, startStockedShop, watchClient } from "../support/watches.js";

test("real replies of every watch route fit the API's description", async (t) => {
  const [a, b, hook] = await Promise.all([
    startStockedShop(t, "240"),
    startStockedShop(t, "1"),
    startShop(t, () => ""),
  ]);
  b.items = null;
  const system = await deploy(t, {
    store: { url: "sqlite:store.db" },
    channels: { hook: { kind: "webhook", url: hook.url } },
    retailers: { a: a.retailer(), b: b.retailer() },
  });
  const { paths, components } = parse(await (await system.get("/openapi.yaml")).text());
  const api = watchClient(system.url);
  const unseen = new Set(Object.keys(paths).filter((path) => /^\/v1\/(watches|alerts|channels)/.test(path)));
  const values = { point: 1, name: "hook" };

  async function checkReply(method, path, expected, sent) {
    unseen.delete(path);
    const address = path.slice("/v1".length).replace(/\{(\w+)\}/g, (_, name) => values[name]);
    const { status, body } = await api.send(method, address, sent);
    assert.equal(status, expected, path);
    const listed = paths[path][method.toLowerCase()].responses[status];
    const { content } = listed.$ref ? components.responses[listed.$ref.split("/").at(-1)] : listed;
    if (status !== 204) validator({ ...Object.values(content)[0].schema, components })(body);
    return body;
  }

  const alert = { below: "250", drop_percent: 2.5, lowest_in_days: 30, back_in_stock: true };
  values.id = (
    await checkReply("POST", "/v1/watches", 201, { search: { q: HEADPHONES }, alert, channels: ["hook"] })
  ).id;
  for (let turn = 0; turn < 3; turn++) await checkReply("POST", "/v1/watches/{id}/check", 200);
  assert.equal((await checkReply("GET", "/v1/alerts", 200)).alerts.length, 2);
  await checkReply("PATCH", "/v1/watches/{id}", 200, { paused: true, reject: [{ retailer: "a", id: "9" }] });
  await checkReply("PATCH", "/v1/watches/{id}", 400, { every_s: 0 });
  await checkReply("POST", "/v1/channels/{name}/test", 200);
  for (const path of ["/v1/watches", "/v1/watches/{id}", "/v1/watches/{id}/history", "/v1/channels"])
    await checkReply("GET", path, 200);
  await checkReply("DELETE", "/v1/watches/{id}/history/{point}", 204);
  await checkReply("DELETE", "/v1/watches/{id}", 204);
  await checkReply("GET", "/v1/watches/{id}", 404);
  assert.deepEqual([...unseen], []);
});
