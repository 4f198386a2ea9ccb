import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, shows } from "../support/page.js";
import { echoAt, hang, startShop } from "../support/shop.js";
import { gate } from "../support/wait.js";

const files = {
  "a.csv":
    "title,price,shipping,availability\nPike Kettle,1024.90,4.00,in stock\nCover for Pike Kettle,5.00,0,in stock\n",
};
const settings = { files, retailers: { a: feed("a.csv") } };

test("a search by keyboard shows the winner, and lives in the address", async (t) => {
  const page = await open(t, await deploy(t, settings), "", { locale: "de-DE" });
  await page.getByLabel("Quantity").fill("2");
  await page.getByLabel("Product").fill("pike kettle");
  await page.keyboard.press("Enter");
  await shows(page, ".total", "2.053,80 €");
  assert.match(await page.locator(".sum").innerText(), /2 × 1\.024,90\s€[^]*Shipping\s+4,00\s€/);
  assert.equal(new URL(page.url()).search, "?q=pike+kettle&quantity=2");

  await page.reload();
  await shows(page, "#status", "Complete");
  assert.equal(await page.getByText("An accessory").isVisible(), false);
  await page.getByText("1 offer set aside").press("Enter");
  await page.getByText("An accessory").waitFor();
  await page.goBack();
  await shows(page, "h1", "cheapest");
});

test("the first price shows while a slow shop is still answering", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (await released, echoAt(call, "900.00")));
  const page = await open(
    t,
    await deploy(t, { files, retailers: { ...settings.retailers, slow: shop.retailer() } }),
    "?q=pike+kettle",
  );
  await shows(page, "#winner", /Lowest so far\s*€1,028\.90/);
  await shows(page, "#timeline li", /slow\s*Waiting/);
  released.open();
  await shows(page, "#winner", /€900\.00.*Shipping not stated/);
  assert.deepEqual(await page.locator("#offers .amount").allInnerTexts(), ["€900.00", "€1,028.90"]);
});

test("a retailer that times out marks the answer incomplete", async (t) => {
  const shop = await startShop(t, hang);
  const page = await open(
    t,
    await deploy(t, { files, retailers: { ...settings.retailers, slow: shop.retailer() } }),
    "?q=kettle&deadline_ms=1500",
  );
  await shows(page, "#status", "Incomplete: 1 of 2 retailers answered");
  await shows(page, "#timeline li", /slow\s*Timed out/);
  shop.close();
});

test("a hostile title and link stay text, and fit a phone", async (t) => {
  const title = `Mug <img src=x onerror=alert(1)><script>alert(2)</script> ${"W".repeat(200)}`;
  const shop = await startShop(t, () => ({
    items: [{ title, price: "5.00", url: "javascript:alert(3)", image: "data:text/html,x", seller: "<b>bold</b>" }],
  }));
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  const page = await open(t, system, "?q=mug", { viewport: { width: 360, height: 740 } });
  await shows(page, "#status", "Complete");
  assert.equal(await page.locator("#winner h2").textContent(), title);
  assert.equal(await page.locator('#result :is(img, script, b, a:not([href*="#watches"]))').count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.match(
    (await system.get("/")).headers.get("content-security-policy"),
    /default-src 'none'; script-src 'self';/,
  );
});

test("no match, a bad parameter and the retailers each have their view", async (t) => {
  const system = await deploy(t, { ...settings, frontend: { examples: ["teapot"] } });
  const page = await open(t, system);
  await page.getByRole("link", { name: "teapot" }).click();
  await shows(page, "#winner", "Nothing found");
  await page.getByLabel("Currency").fill("ZZZ");
  await page.keyboard.press("Enter");
  await shows(page, "#status", "The search failed: currency must be");
  await page.getByRole("link", { name: "Retailers" }).click();
  await shows(page, "tbody tr", "Ready");
  await system.worker.stop();
  await shows(page, "tbody tr", "No worker");
});

test("where API keys are on, it asks for one", async (t) => {
  const system = await deploy(t, { files, frontend: { api_keys: { staff: { key: "staff-secret-0123456789" } } } });
  const page = await open(t, system, "?q=kettle");
  for (const [key, status] of [
    ["wrong", "not accepted"],
    ["staff-secret-0123456789", "Complete"],
  ]) {
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    await shows(page, "#status", status);
  }
});
