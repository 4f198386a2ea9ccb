// The search page in a browser, for the tests of tests/browser.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchBrowser } from "./browser.js";
import { defer } from "./system.js";

const browser = await launchBrowser();
after(() => browser.close());

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** Any script error or breach of the content security policy fails the test. */
export async function open(t, system, address = "", options = {}) {
  const page = await browser.newPage({ locale: "en-GB", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  defer(t, async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${system.url}/${address}`);
  return page;
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export const press = (page, name) => page.getByRole("button", { name }).first().click();

export const parametersOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);
