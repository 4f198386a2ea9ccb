import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { check, deploy, feed } from "../support/deployment.js";
import { echoAt, startShop, withStatus } from "../support/shop.js";
import { PRICEBUSTER, run } from "../support/system.js";
import { times } from "../support/wait.js";

const OWN = `id,title,price
007,Lark QT-900 Radio,50.00
2,Pike K-710 Kettle,20.00
3,Orla T-330 Toaster,30.00
4,Mira L-450 Lamp,80.00
5,Fenna Olive Oil 500 ml,6.00
=6,Quillon Z-999 Heater,70.00
`;
const RIVAL = `id,title,price,shipping
r1,Lark QT-900 Radio,45.00,9.00
r2,Pike K-710 Kettle,20.00,0
r3,Orla T-330 Toaster,33.00,0
r4,=Mira L-450 Lamp,60.00,0
r5,Fenna Olive Oil,3.00,0
r6,Lark QT-900 Radio,47.00,0
`;
const market = {
  files: { "own.csv": OWN, "rival.csv": RIVAL },
  retailers: { me: feed("own.csv"), rival: feed("rival.csv") },
};

async function compare(t, system, ...flags) {
  const named = flags.includes("--out") ? flags : [...flags, "--out", "report.csv"];
  const ended = await run(t, PRICEBUSTER, ["compare", "own.csv", "--url", system.url, ...named], {
    cwd: system.folder,
  });
  const path = `${system.folder}/report.csv`;
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  const [header, ...lines] = text
    .trim()
    .split("\r\n")
    .map((line) => line.split(","));
  const rows = lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
  return {
    ...ended,
    text,
    rows,
    brief: rows.map((row) => `${row.id} ${row.status} ${row.gap} ${row.offer_id}`.trim()),
  };
}

test("the report has sure rivals first, by gap, and its cells stay text", async (t) => {
  const system = await deploy(t, market);
  const { status, stdout, rows, brief } = await compare(t, system, "--except", "me");
  assert.deepEqual(brief, [
    "4 undercut 20.00 r4",
    "007 undercut 5.00 r1",
    "2 level 0.00 r2",
    "3 cheapest -3.00 r3",
    "5 uncertain 3.00 r5",
    "'=6 not_found",
  ]);
  assert.deepEqual([rows[0].offer_title, rows[0].gap_percent, status], ["'=Mira L-450 Lamp", "25.0", 0]);
  assert.match(stdout, /6 products: 2 undercut, 1 level, 1 cheapest, 1 uncertain, 1 not found/);
});

test("shipping counts on both sides where the catalogue states its own", async (t) => {
  const system = await deploy(t, market);
  system.write({ "own.csv": "id;title;price;shipping\n1;Lark QT-900 Radio;44,00;4,00\n" });
  const { rows, brief } = await compare(t, system, "--except", "me", "--currency", "eur");
  assert.deepEqual([brief, rows[0].price], [["1 undercut 1.00 r6"], "48.00"]);
});

test("without a size or a model, only the same words undercut", async (t) => {
  const files = {
    "own.csv": "id,title,price\n1,Fenna Tomato Ketchup,4\n2,Haddock Fillet,26\n",
    "rival.csv": "id,title,price\nk,FENNA Ketchup Tomato,3\nh,Harbour Haddock Fillet,4\n",
  };
  const system = await deploy(t, { files, retailers: { rival: feed("rival.csv") } });
  assert.deepEqual((await compare(t, system)).brief, ["1 undercut 1.00 k", "2 uncertain 22.00 h"]);
});

test("decisions hold, and are carried from report to report", async (t) => {
  const system = await deploy(t, market);
  const first = await compare(t, system, "--except", "me");
  // As a spreadsheet in Germany saves it again.
  const typed = first.text.replace(/^007(.*),\r/m, "7$1,Reject\r").replace(/^(5,.*),\r/m, "$1, accept\r");
  system.write({ "typed.csv": `\ufeffMy notes\r\n\r\n${typed.replaceAll(",", ";")}` });
  const expected = ["4 undercut 20.00 r4", "007 undercut 3.00 r6", "5 undercut 3.00 r5"];
  await compare(t, system, "--except", "me", "--decisions", "typed.csv", "--out", "second.xlsx");
  const third = await compare(t, system, "--except", "me", "--decisions", "second.xlsx");
  assert.deepEqual(third.brief.slice(0, 3), expected);
  assert.deepEqual([third.rows[1].earlier_decisions, third.rows[2].decision], ["reject rival r1", "accept"]);
  const workbook = await check(t, feed(`${system.folder}/second.xlsx`, { fields: { title: "title", price: "price" } }));
  assert.equal(workbook.offers.length, 6);

  system.write({ "typed.csv": typed.replace("accept", "maybe") });
  const refused = await compare(t, system, "--decisions", "typed.csv");
  assert.match(refused.stderr, /row 6: the decision .maybe. must be accept or reject/);
  assert.deepEqual([refused.status, refused.text], [1, third.text]);
});

test("a quota paces the comparison, and fails none of it", async (t) => {
  const shop = await startShop(t, (call) => echoAt(call, "9.00"));
  const system = await deploy(t, {
    files: { "own.csv": `id,title,price\n${times(30, (i) => `${i},Lark M${100 + i} Mug,10.00\n`).join("")}` },
    search: { deadline_ms: 2000, max_deadline_ms: 2000 },
    retailers: { shop: shop.retailer({ rate_limit: ["8/s"] }) },
  });
  const { status, rows } = await compare(t, system);
  assert.deepEqual([status, rows.filter((row) => row.status === "undercut").length], [0, 30]);
});

test("a failing retailer leaves its products unanswered, and the exit status says so", async (t) => {
  const shop = await startShop(t, (call, response) => withStatus(response, 429, "", { "Retry-After": "3600" }));
  const system = await deploy(t, { ...market, retailers: { rival: feed("rival.csv"), down: shop.retailer() } });
  const { status, stderr, brief } = await compare(t, system);
  assert.deepEqual([status, brief[0], brief.at(-1)], [1, "4 undercut 20.00 r4", "'=6 unanswered"]);
  assert.match(stderr, /down did not answer/);
});
