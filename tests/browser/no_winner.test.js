import assert from "node:assert/strict";
import { test } from "node:test";
import { deploy, feed } from "../support/deployment.js";
import { open, press, shows } from "../support/page.js";
import { times } from "../support/wait.js";

const covers = times(150, (i) => `Cover for Pike Kettle,${(1 + i / 100).toFixed(2)},0,new\n`).join("");
const settings = {
  files: {
    "a.csv": `title,price,shipping,condition\n${covers}Pike Kettle,80.00,4.00,refurbished\nLark Lamp Deluxe,30.00,0,new\n`,
  },
  retailers: { a: feed("a.csv") },
};

test("without a winner, the page", async (t) => {
  const system = await deploy(t, settings);

  await t.test("names a barcode's check digit", async (t) => {
    const page = await open(t, system, "?q=2000000000375");
    await shows(page, "#search-view", /check digit/);
    await page.goto(`${system.url}/?q=2000000000374`);
    await shows(page, "#winner", "Nothing found");
  });

  await t.test("names a missing exchange rate, and offers the shop's currency", async (t) => {
    const page = await open(t, system, "?q=lark+lamp+deluxe&currency=CHF");
    await shows(page, "#winner", "No exchange rate to CHF");
    await press(page, "Show prices in EUR");
    await shows(page, ".total", "€30.00");
  });

  await t.test("says that there are only refurbished ones, and at what price", async (t) => {
    const page = await open(t, system, "?q=pike+kettle");
    await shows(page, "#winner", "Only refurbished ones, from €84.00");
    await press(page, "Show refurbished ones");
    await shows(page, ".total", "€84.00");
  });

  await t.test("lists the offers set aside with their condition, nearest first, and reaches them all", async (t) => {
    const { other_count } = await system.search({ q: "pike kettle" });
    assert.ok(other_count > 24);
    const page = await open(t, system, "?q=pike+kettle");
    await shows(page, "#status", "Complete");
    await page.getByText(`${other_count} offers set aside`).click();
    const rows = page.locator("#others .offer");
    assert.match(await rows.first().innerText(), /Condition: refurbished/);
    for (let shown = await rows.count(); shown < other_count; shown = await rows.count()) {
      await press(page, "Show more");
      await rows.nth(shown).waitFor();
    }
    assert.equal(new Set(await rows.allInnerTexts()).size, other_count);
  });

  await t.test("says that no match is sure, and shows the uncertain ones", async (t) => {
    const page = await open(t, system, "?q=lark+lamp&exact=true");
    await shows(page, "#winner", /No sure match.*Lark Lamp Deluxe.*€30\.00/);
    await press(page, "This is the one");
    await shows(page, ".total", "€30.00");
  });

  await t.test("blames a filter that removed everything", async (t) => {
    const page = await open(t, system, "?q=lark+lamp+deluxe&max_total=5");
    await press(page, "Remove the filters");
    await shows(page, ".total", "€30.00");
  });

  await t.test("says that no retailer is working", async (t) => {
    await system.worker.stop();
    await system.workersAre("a", 0);
    const page = await open(t, system, "?q=pike+kettle");
    await shows(page, "#winner", "No retailer is working");
    await press(page, "See the retailers");
    await shows(page, "tbody tr", "No worker");
  });
});
