import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { THREE_SHOPS } from "../support/basket.js";
import { deploy, feed } from "../support/deployment.js";
import { open, PHONE, press, shows } from "../support/page.js";
import { echo, startShop } from "../support/shop.js";
import { gate } from "../support/wait.js";

const THREE_THINGS = "pike kettle\nlark radio\ndune lamp";
const totalIs = (page, text) => shows(page, "#list-result[aria-busy=false] .total", text);

async function enter(page, text) {
  await page.getByLabel("Your list").fill(text);
  await page.keyboard.press("Control+Enter");
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

test("a pasted list is planned, an offer is swapped, and both survive a reload", async (t) => {
  const page = await open(t, await deploy(t, THREE_SHOPS), "#list");
  await enter(page, `Home:\n${THREE_THINGS}\n1.5 x rugs`);
  await totalIs(page, "€95.00");
  await shows(page, ".compared li", /cheapest offer for each line\s*you save €21\.00/);
  await shows(page, ".skipped li", /Row 5: .*no whole number/);

  await page.getByLabel("Swap: pike kettle").press("Enter");
  await page.getByLabel("Use this: Pike Kettle at b").press("Enter");
  await totalIs(page, "€105.00");
  assert.equal(await page.evaluate(() => document.activeElement.closest("#list-result") !== null), true);
  await page.reload();
  await totalIs(page, "€105.00");
  await shows(page, ".skipped li", "Row 5");
  assert.deepEqual(JSON.parse(await downloaded(page, "Download the list")).lines[0], {
    q: "pike kettle",
    quantity: 1,
    accept: [{ retailer: "b", id: "x" }],
    only_accepted: true,
  });

  await enter(page, "pike kettle\n2 x dune lamp");
  await totalIs(page, "€116.00");
  await press(page, "Forget my choices");
  await totalIs(page, "€110.00");
});

test("on a phone, a doubtful line is settled and the shops are limited", async (t) => {
  const files = {
    "a.csv": "id,title,price\n=1+1,Pike Kettle <b>,20\n",
    "b.csv": "id,title,price,pack_size\n2,Lark Fuse,3,10\n",
  };
  const frontend = { example_list: "pike kettle 1.7 l\n4 x lark fuse" };
  const system = await deploy(t, { files, frontend, retailers: { a: feed("a.csv"), b: feed("b.csv") } });
  const page = await open(t, system, "#list", PHONE);
  await press(page, "Try an example");
  await totalIs(page, "€3.00");
  await shows(page, ".item", "it comes in packs");
  await press(page, "This one: Pike Kettle <b> at a");
  await totalIs(page, "€23.00");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
  assert.match(await downloaded(page, "Download the order for a"), /\r\na,'=1\+1,Pike Kettle <b>,,1,20\.00,/);

  await page.getByLabel("Shops at most").fill("1");
  await page.keyboard.press("Enter");
  await totalIs(page, "€3.00");
  await shows(page, ".unbought", "Cannot be bought");
});

test("a dropped file shows its progress, and a bad one its fault", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (call.q === "slow mug" && (await released), echo(call)));
  const page = await open(t, await deploy(t, { retailers: { a: shop.retailer() } }), "#list");
  const drop = async (text) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "parts.csv"));
      return transfer;
    }, text);
    await page.dispatchEvent("#list-form", "drop", { dataTransfer });
  };
  await drop("Name,Qty\nquick mug,2\nslow mug,1\n");
  await shows(page, "#list-status", "1 of 2 done");
  released.open();
  await totalIs(page, "€30.00");
  await drop("a,b,c,d\n1,2,3,4\n");
  await shows(page, "#list-status", "no row names its columns");
  await totalIs(page, "€30.00");
});
