import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launchBrowser } from "../support/browser.js";
import { deploy } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { defer } from "../support/system.js";
import { until } from "../support/wait.js";
import { startStockedShop, startStore, watchClient } from "../support/watches.js";

test("a result is watched, charted and corrected by keyboard, on a phone", async (t) => {
  const [store, a, b] = await Promise.all([
    startStore(t),
    startStockedShop(t, "299.00"),
    startStockedShop(t, "310.00"),
  ]);
  const hook = await startShop(t, (call, response) => withStatus(response, 503));
  const system = await deploy(t, {
    store: store.settings,
    channels: { hook: { kind: "webhook", url: hook.url } },
    retailers: { a: a.retailer(), b: b.retailer() },
  });
  const api = watchClient(system.url);
  const browser = await launchBrowser();
  defer(t, () => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, locale: "en-GB" });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("dialog", (dialog) => dialog.accept());
  const press = (role, name) =>
    page
      .getByRole(role, { name, exact: typeof name === "string" })
      .first()
      .press("Enter");
  const shows = (text) => page.locator("#watches-view").getByText(text).first().waitFor();
  const figures = async () => (await page.locator(".figures dd").allTextContents()).join(" ");
  const fitsThePhone = async () => assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 360"));

  await page.goto(`${system.url}/?q=orbit+x2+headphones`);
  await press("link", "Watch");
  assert.equal(await page.getByLabel("Is under (EUR)").inputValue(), "270");
  await fitsThePhone();
  await page.getByLabel("Name", { exact: true }).fill("<b>Headphones</b>");
  await page.keyboard.press("Enter");
  await shows("<b>Headphones</b>");
  const [watch] = await api.list();
  assert.deepEqual([watch.search, watch.channels], [{ q: "orbit x2 headphones", currency: "EUR" }, ["hook"]]);

  // Each check is moved a day into the past.
  for (const change of [() => {}, () => (a.items = null), () => a.sells("299.00"), () => a.sells("260.00")]) {
    change();
    await api.check(watch);
    await store.sql(system, "UPDATE points SET observed_at = observed_at - 86400");
  }
  a.sells("265.00");
  await press("button", "Check now");
  await until(async () => (await figures()) === "€265.00 €260.00 €299.00");
  await shows("Under the target of €270.00");
  const piecesOfLines = await page
    .locator(".chart .line")
    .evaluateAll((lines) => lines.map((line) => line.getAttribute("d").match(/M/g).length));
  assert.deepEqual(piecesOfLines, [2, 1]);
  await page.locator(".chart svg").press("Home");
  await shows("a €299.00");
  await fitsThePhone();
  system.launch("watcher");
  await shows("hook: will be tried again (HTTP 503)");

  await press("button", /^Remove point: a: €260.00/);
  await until(async () => (await figures()).startsWith("€265.00 €265.00"));
  await press("button", "Wrong offer: the present best");
  await until(async () => (await figures()) === "€310.00 €310.00 €310.00");
  await press("button", "Pause");
  await shows("Paused");
  assert.equal(await page.locator(":focus").textContent(), "Resume");
  const [download] = await Promise.all([page.waitForEvent("download"), press("button", "Export")]);
  assert.match(readFileSync(await download.path(), "utf8"), /,b,x2,priced,310.00,/);

  await press("link", "Edit");
  await page.getByLabel("Is under (EUR)").fill("199.5");
  await page.keyboard.press("Enter");
  await shows("Target €199.50");
  await press("link", "Watches");
  await press("button", "Test hook");
  await page.getByText("The channel hook failed: HTTP 503.").waitFor();
  await fitsThePhone();
  await press("link", "<b>Headphones</b>");
  await press("button", "Remove");
  await shows("Nothing is watched yet");
  assert.deepEqual(errors, []);
});
