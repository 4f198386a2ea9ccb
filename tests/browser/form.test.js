import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, parametersOf, PHONE, press, shows } from "../support/page.js";

const GTIN = "2000000000374";
const settings = {
  files: {
    "a.csv": `title,price,gtin,mpn,condition\nPike Kettle,119.00,${GTIN},PK-100,new\nPike Kettle,80.00,${GTIN},PK-100,refurbished\nLark Lamp,20.00,,,new\n`,
    "b.csv": "title,price\nLark Lamp,10.00\n",
  },
  retailers: {
    a: feed("a.csv", { included_tax_percent: 19, shipping: { DE: "0", FR: "11.90" } }),
    b: feed("b.csv", { shipping: "0" }),
  },
};

test("the form", async (t) => {
  const system = await deploy(t, settings);

  await t.test("shows the retailers and the country of an address, and lets go of them", async (t) => {
    const page = await open(t, system, "?q=lark+lamp&retailers=a&country=fr");
    await shows(page, "#winner", /€31\.90.*delivery to France/);
    assert.equal(await page.getByLabel("Deliver to").inputValue(), "FR");
    await press(page, "Only the retailers: a");
    await shows(page, ".total", "€10.00");
    assert.deepEqual(parametersOf(page), { q: "lark lamp", country: "FR" });
  });

  await t.test("keeps a barcode and a part number until other words are typed", async (t) => {
    const page = await open(t, system, `?gtin=${GTIN}&mpn=PK-100&country=DE`);
    await shows(page, "#chips", `Barcode: ${GTIN}`);
    await page.getByLabel("Quantity").fill("2");
    await page.keyboard.press("Enter");
    await shows(page, ".total", "€238.00");
    assert.deepEqual(parametersOf(page), { gtin: GTIN, mpn: "PK-100", quantity: "2", country: "DE" });
    await page.getByLabel("Product").fill("lark lamp");
    await page.keyboard.press("Enter");
    await shows(page, "#winner h2", "Lark Lamp");
    assert.deepEqual(parametersOf(page), { q: "lark lamp", quantity: "2", country: "DE" });
  });

  await t.test("shows the condition that the words ask for", async (t) => {
    const page = await open(t, system, "?q=refurbished+pike+kettle&country=DE");
    await shows(page, ".total", "€80.00");
    assert.match(await page.locator("[name=condition] :checked").textContent(), /^Refurbished/);
  });

  await t.test("remembers a person's own country and tax, but not those of a link", async (t) => {
    const page = await open(t, system, "?q=pike+kettle");
    await page.getByLabel("Deliver to").selectOption("France");
    await page.locator("[name=prices]").selectOption("Without tax");
    await shows(page, "#winner", /€110\.00.*delivery to France, without tax/);
    await page.goto(`${system.url}/?q=pike+kettle&country=DE&prices=gross`);
    await shows(page, "#winner", /€119\.00.*delivery to Germany, with tax/);
    await page.goto(`${system.url}/?q=pike+kettle`);
    await shows(page, ".total", "€110.00");
    assert.deepEqual(parametersOf(page), { q: "pike kettle", country: "FR", prices: "net" });
  });

  await t.test("opens no keyboard over a result on a phone, and shows its options as chips", async (t) => {
    const page = await open(t, system, "?q=pike+kettle&quantity=2", PHONE);
    const focused = () => page.evaluate(() => document.activeElement.tagName);
    await shows(page, "#status", "Complete");
    assert.equal(await focused(), "BODY");
    await page.getByRole("button", { name: "Quantity: 2" }).waitFor();
    await page.getByLabel("Product").fill("lark lamp");
    await page.keyboard.press("Enter");
    await shows(page, "#winner h2", "Lark Lamp");
    assert.equal(await focused(), "BODY");
    await press(page, "More options");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  });
});
