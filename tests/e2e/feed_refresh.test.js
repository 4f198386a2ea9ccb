import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { until } from "../support/wait.js";

const list = (price) => `title,price,availability,shipping\nKettle,${price},in stock,0\nMug,4.00,in stock,0\n`;
const bestOf = async (system) => (await system.search({ q: "kettle" })).best;

test("a changed file is reloaded, and a broken copy leaves the last good one serving", async (t) => {
  const system = await deploy(t, { files: { "a.csv": list("10.00") }, retailers: { a: feed("a.csv") } });
  const { id } = await bestOf(system);
  const broken = [
    "",
    "title,price,availability,shipping\n",
    "<html><body>Maintenance</body></html>",
    `${list("99.00")}Kettle,1`,
  ];
  for (const [i, content] of broken.entries()) {
    system.write({ "a.csv": list(`2${i}.00`) });
    await until(async () => (await bestOf(system)).price.amount === `2${i}.00`);
    assert.deepEqual([(await bestOf(system)).id, (await bestOf(system)).caveats], [id, []]);
    await until(async () => (await system.retailers()).a.state === "ready");
    system.write({ "a.csv": content });
    await until(async () => (await system.retailers()).a.state === "stale");
    const best = await bestOf(system);
    assert.deepEqual([best.price.amount, best.caveats], [`2${i}.00`, ["stale"]]);
  }
});

test("a feed at a URL is refreshed by conditional GET", async (t) => {
  let price = "10.00";
  const shop = await startShop(t, (call, response) =>
    call.headers["if-none-match"] === `"${price}"`
      ? withStatus(response, 304)
      : withStatus(response, 200, list(price), { ETag: `"${price}"` }),
  );
  const system = await deploy(t, { retailers: { a: feed(`${shop.url}/list.csv`, { refresh_s: 1 }) } });
  const first = await bestOf(system);
  await until(async () => (await bestOf(system)).observed_at > first.observed_at);
  assert.equal(shop.calls[1].headers["if-none-match"], '"10.00"');
  price = "12.00";
  await until(async () => (await bestOf(system)).price.amount === "12.00");
});

test("exchange rates are refreshed, and the last good copy is kept", async (t) => {
  const ecb = (rate) =>
    `<Envelope><Cube><Cube time='2020-01-02'><Cube currency='USD' rate='${rate}'/></Cube></Cube></Envelope>`;
  let reply = ecb("2");
  const bank = await startShop(t, () => reply);
  const search = { currency: "USD", rates: bank.url, rates_refresh_s: 1 };
  const system = await deploy(t, { files: { "a.csv": list("10.00") }, search, retailers: { a: feed("a.csv") } });
  const best = await until(() => bestOf(system));
  assert.deepEqual(
    [best.total.amount, best.rate, best.caveats],
    ["20.00", { value: "2", date: "2020-01-02" }, ["stale_rate"]],
  );
  reply = ecb("3");
  await until(async () => (await bestOf(system)).total.amount === "30.00");
  reply = "<html>Down</html>";
  await until(async () => (await system.metric("rate_refresh_failures_total")) > 0);
  assert.equal((await bestOf(system)).total.amount, "30.00");
});
