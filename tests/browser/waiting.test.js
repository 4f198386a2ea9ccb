import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, press, shows } from "../support/page.js";
import { echoAt, hang, startShop, withStatus } from "../support/shop.js";

const files = { "a.csv": "title,price,shipping\nPike Kettle,30.00,0\n" };
const deployWith = (t, shop) =>
  deploy(t, { files, retailers: { a: feed("a.csv"), other: shop.retailer({ shipping: "0" }) } });

async function assertWaitingEnded(page, cause) {
  await shows(page, "#status", cause);
  await shows(page, "#winner", /Lowest of those that answered\s*€30\.00/);
  await shows(page, "#timeline li", /other\s*No answer/);
  assert.equal(await page.locator(".running").count(), 0);
}

test("a search shows that it has begun, and ends when the server freezes", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deployWith(t, shop);
  const page = await open(t, system);
  await page.clock.install();
  system.frontend.signal("SIGSTOP");
  await page.getByLabel("Product").fill("pike kettle");
  await page.keyboard.press("Enter");
  await shows(page, "#status", "Searching…");
  system.frontend.signal("SIGCONT");
  await shows(page, "#winner", "Lowest so far");
  system.frontend.signal("SIGSTOP");
  await page.clock.fastForward(40_000);
  await assertWaitingEnded(page, "did not answer in time");
  shop.close();
});

test("the waiting ends when the connection drops", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deployWith(t, shop);
  const page = await open(t, system, "?q=pike+kettle");
  await shows(page, "#winner", "Lowest so far");
  await system.frontend.stop("SIGKILL");
  await assertWaitingEnded(page, "the connection was lost");
  shop.close();
});

test("an incomplete result offers to ask again", async (t) => {
  let isDown = true;
  const shop = await startShop(t, (call, response) => (isDown ? withStatus(response, 500) : echoAt(call, "25.00")));
  const page = await open(t, await deployWith(t, shop), "?q=pike+kettle");
  await shows(page, "#status", "Incomplete");
  isDown = false;
  await press(page, "Ask again");
  await shows(page, "#status.good", "Complete");
  await shows(page, ".total", "€25.00");
});
