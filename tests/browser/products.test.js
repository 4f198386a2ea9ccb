import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, parametersOf, PHONE, press, shows } from "../support/page.js";
import { until } from "../support/wait.js";

const HEADER = "title,brand,category,price";
const ROWS = [
  "Wren Caster Sugar 500g,Wren,Coffee,1.00",
  "Wren Granulated Sugar 5kg,Wren,Baking,5.50",
  "Lark Brown Sugar 1kg,Lark,Baking,1.80",
  "Lark Demerara Sugar 250g,Lark,Coffee,0.90",
  "Lark Icing Sugar 2 x 500g,Lark,Baking,2.40",
];
const settings = {
  files: { "a.csv": [HEADER, ...ROWS].join("\n"), "b.csv": `${HEADER}\nLark Brown Sugar 1kg,Lark,Baking,1.70\n` },
  retailers: { a: feed("a.csv", { shipping: "0" }), b: feed("b.csv", { shipping: "0" }) },
};

async function cardsAre(page, expected) {
  const kinds = async () => (await page.locator(".product h3").allInnerTexts()).map((title) => title.split(" ")[1]);
  await until(async () => String(await kinds()) === String(expected), 20_000).catch(() => {});
  assert.deepEqual(await kinds(), expected);
}

test("a vague search", async (t) => {
  const system = await deploy(t, settings);

  await t.test("shows product cards, and one click finds the best value", async (t) => {
    const page = await open(t, system, "?q=sugar", PHONE);
    await cardsAre(page, ["Demerara", "Caster", "Brown", "Icing", "Granulated"]);
    await shows(page, "#winner", /Cheapest of 5 different products\s*€0\.90/);
    await press(page, "Price per kg");
    await shows(page, "#winner", /Best value per kg.*€5\.50\s*€1\.10 per kg/);
    await cardsAre(page, ["Granulated", "Brown", "Caster", "Icing", "Demerara"]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  });

  await t.test("is filtered by brand, category, word and total", async (t) => {
    const page = await open(t, system, "?q=sugar");
    await page.getByLabel("All brands").selectOption("Lark");
    await cardsAre(page, ["Demerara", "Brown", "Icing"]);
    await page.getByLabel("All categories").selectOption("Baking");
    await cardsAre(page, ["Brown", "Icing"]);
    await press(page, "Only the brands: Lark");
    await cardsAre(page, ["Brown", "Icing", "Granulated"]);
    await press(page, "More filters");
    await page.keyboard.type("brown");
    await page.keyboard.press("Enter");
    await cardsAre(page, ["Icing", "Granulated"]);
    await page.locator("[name=exclude]").fill("");
    await page.getByLabel("Total up to").fill("5");
    await page.keyboard.press("Enter");
    await cardsAre(page, ["Brown", "Icing"]);
  });

  await t.test("has pages", async (t) => {
    const page = await open(t, system, "?q=sugar&limit=3");
    await cardsAre(page, ["Demerara", "Caster", "Brown"]);
    await press(page, "Next");
    await cardsAre(page, ["Icing", "Granulated"]);
    await shows(page, "#pages", "4 to 5 of 5");
    assert.ok(await page.getByRole("button", { name: "Next" }).isDisabled());
    await press(page, "Previous");
    await cardsAre(page, ["Demerara", "Caster", "Brown"]);
  });

  await t.test("leads to one product's shops, by a link that outlasts a reordered feed", async (t) => {
    const page = await open(t, system, "?q=sugar&quantity=2");
    await page.getByRole("link", { name: "Lark Brown Sugar" }).click();
    await shows(page, "#winner", /Lowest delivered price\s*€3\.40/);
    assert.deepEqual(await page.locator("#offers .amount").allInnerTexts(), ["€3.40", "€3.60"]);
    const link = page.url();
    await press(page, "All results for “sugar”");
    await shows(page, "#offers", "5 products");
    assert.deepEqual(parametersOf(page), { q: "sugar", quantity: "2" });

    system.write({ "a.csv": [HEADER, "Wren Cane Sugar 1kg,Wren,Baking,0.80", ...[...ROWS].reverse()].join("\n") });
    await until(async () => (await system.search({ q: "cane sugar" })).best?.title.includes("Cane"));
    await page.goto(link);
    await shows(page, "#status", "Complete");
    assert.deepEqual(await page.locator("#offers .amount").allInnerTexts(), ["€3.40", "€3.60"]);
  });
});
