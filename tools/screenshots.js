// Pictures of the page in each state, from a running demo: node tools/screenshots.js FOLDER [URL]
// The demo must have a watch with some history.
import { launchBrowser } from "../tests/support/browser.js";

const [folder, url = "http://127.0.0.1:8080"] = process.argv.slice(2);
const DESKTOP = { viewport: { width: 1180, height: 760 } };
const TALL = { viewport: { width: 1180, height: 1020 } };
const PHONE = { viewport: { width: 375, height: 740 } };

/**
 * Name, address, what to wait for, the device, and what to click first.
 * @type {[string, string, string, import("playwright-core").BrowserContextOptions, string?][]}
 */
const STATES = [
  ["welcome", "", "#examples a", DESKTOP],
  ["streaming", "?q=lumel+bulb&deadline_ms=3000", ".total", DESKTOP],
  ["search", "?q=quillon+s700+2TB&quantity=2&max_age_s=0", "#status.warn", DESKTOP],
  ["dark", "?q=coffee+beans+1kg&quantity=12&max_age_s=0", "#status.warn", { ...DESKTOP, colorScheme: "dark" }],
  ["products", "?q=coffee+beans&sort=measure_price&max_age_s=0", "#status.warn", TALL],
  ["list", "#list", "#list-result dl", TALL, "#list-example"],
  ["watch", "#watches", "#watches-view svg", TALL, "#watches-view a.name"],
  ["api", "#api", "#api-view pre", PHONE],
  ["phone", "?q=orbit+x2&max_age_s=0", "#status.warn", PHONE],
  ["nothing", "?q=teapot&retailers=alder", "#status.good", PHONE],
  ["error", "?q=mug&currency=ZZZ", "#status.bad", PHONE],
  ["retailers", "#retailers", "tbody tr", PHONE],
];

const browser = await launchBrowser();
for (const [name, address, selector, device, button] of STATES) {
  const page = await browser.newPage({ locale: "en-GB", ...device });
  await page.goto(`${url}/${address}`);
  if (button) await page.click(button);
  await page.waitForSelector(selector);
  const fullPage = device !== TALL && name !== "streaming" && name !== "dark";
  await page.screenshot({ path: `${folder}/${name}.png`, fullPage });
}
await browser.close();
