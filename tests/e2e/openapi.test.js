import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { deploy, feed } from "../support/deployment.js";
import { validator } from "../support/schema.js";
import { startShop, withStatus } from "../support/shop.js";

const LIST = `title,brand,gtin,mpn,url,image,seller,price,currency,availability,stock,min_order,shipping
Pike Kettle,Pike,036000291452,K1,https://a.example/1,https://a.example/1.png,Pike Ltd,24.90,USD,in stock,9,2,3.00
Pike Kettle,,,,,,,25.90,EUR,,,,
Pike Kettle,,,,,,,25.90,SEK,,,,
Pike Kettle,,,,,,,20.00,EUR,sold out,,,
Cover for Pike Kettle,,,,,,,5.00,EUR,,,,
`;

test("real replies of every route fit the API's description", async (t) => {
  const shop = await startShop(t, (call, response) => withStatus(response, 429, "", { "Retry-After": "60" }));
  const system = await deploy(t, {
    files: { "a.csv": LIST },
    search: { currency: "EUR", extra_rates: { USD: "1.1" } },
    retailers: { a: feed("a.csv", { add_tax_percent: 19 }), b: shop.retailer() },
  });
  const { paths, components } = parse(await (await system.get("/openapi.yaml")).text());

  async function checkReply(path, parameters, status) {
    const response = await system.get(path.replace("{name}", "a"), parameters);
    assert.equal(response.status, status, path);
    const listed = paths[path].get.responses[status];
    const { content } = listed.$ref ? components.responses[listed.$ref.split("/").at(-1)] : listed;
    const type = response.headers.get("content-type").split(";")[0];
    const body = type.endsWith("json") ? await response.json() : await response.text();
    validator({ ...content[type].schema, components })(body);
    return body;
  }

  // The routes that need a store have a test of their own.
  for (const path of Object.keys(paths).filter(
    (each) => paths[each].get && !/^\/v1\/(watches|alerts|channels)/.test(each),
  ))
    await checkReply(path, path.includes("search") ? { q: "pike kettle" } : {}, 200);
  const result = await checkReply("/v1/search", { q: "pike kettle" }, 200);
  assert.deepEqual([result.offers.length, result.others.length], [2, 3]);
  await checkReply("/v1/search", { q: "teapot" }, 200);
  assert.match(await (await system.get("/v1/search", { q: "kettle", format: "csv" })).text(), /^rank,retailer/);
  await checkReply("/v1/search", {}, 400);
  const events = [...(await checkReply("/v1/search/stream", { q: "kettle" }, 200)).matchAll(/^data: (.*)/gm)];
  assert.ok(events.length > 1);
  for (const [, data] of events) validator({ $ref: "#/components/schemas/Result", components })(JSON.parse(data));

  const everyParameter = Object.fromEntries(paths["/v1/search"].get.parameters.map(({ name }) => [name, ""]));
  await checkReply("/v1/search", { ...everyParameter, q: "kettle" }, 200);
});
