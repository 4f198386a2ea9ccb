import assert from "node:assert/strict";
import { deploy, feed } from "../support/deployment.js";
import { output, PRICEBUSTER } from "../support/system.js";
import { times } from "../support/wait.js";
import { productTitle } from "./feeds.js";
import { named, printTable, timed, whole } from "./measure.js";

const PRODUCTS = 10_000;
const RIVALS = 5;

// Each rival lacks a fifth of the products, and has as many of its own.
const list = (shop) =>
  `id,title,price\n${times(PRODUCTS, (i) => {
    const product = shop < RIVALS && i % RIVALS === shop ? PRODUCTS + i : i;
    return `${product},${productTitle(product)},${50 + ((i * 31 + shop * 7) % 20)}.99\n`;
  }).join("")}`;

export async function compare(t) {
  const system = await deploy(t, {
    files: Object.fromEntries(times(RIVALS + 1, (shop) => [`${shop}.csv`, list(shop)])),
    retailers: named(RIVALS, (shop) => feed(`${shop}.csv`)),
  });
  const flags = ["compare", `${RIVALS}.csv`, "--out", "report.xlsx", "--url", system.url];
  const ms = await timed(async () =>
    assert.match(await output(t, PRICEBUSTER, flags, { cwd: system.folder }), /undercut/),
  );
  printTable(
    "Comparing a catalogue",
    ["Products", "Feeds", "Time"],
    [[whole(PRODUCTS), RIVALS, `${(ms / 1000).toFixed(1)} s`]],
  );
}
