import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { until } from "../support/wait.js";

test("a rejected row is mentioned to the searches that it matches", async (t) => {
  const list = "title;price\nTin Mug;4,00\nPike Phone P9;19,99 € mtl.\n";
  const system = await deploy(t, { files: { "a.csv": list }, retailers: { a: feed("a.csv") } });
  const retailerFor = async (q) => (await system.search({ q })).retailers[0];
  const { status, detail } = await retailerFor("pike p9");
  assert.equal(status, "ok");
  assert.match(detail, /rejected; line 3: .*instalment/);
  assert.equal((await retailerFor("tin mug")).detail, undefined);
});

test("a copy whose last price has lost digits leaves the last good one serving", async (t) => {
  const list = "title,price\nTin Mug,4\nPike Kettle,";
  const system = await deploy(t, { files: { "a.csv": `${list}149\n` }, retailers: { a: feed("a.csv") } });
  const price = async () => (await system.search({ q: "kettle" })).best.price.amount;
  system.write({ "a.csv": `${list}14` });
  await until(async () => (await system.retailers()).a.state === "stale");
  assert.equal(await price(), "149.00");
  system.write({ "a.csv": `${list}99` });
  await until(async () => (await price()) === "99.00");
});
