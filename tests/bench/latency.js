import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { deploy } from "../support/deployment.js";
import { ROOT } from "../support/system.js";
import { times } from "../support/wait.js";
import { interleaved, named, printTable, startSlowShop, timed } from "./measure.js";
import { plot } from "./plot.js";

export async function fanout(t) {
  const counts = [1, 3, 10, 20, 100];
  const shop = await startSlowShop(t);
  const system = await deploy(t, { retailers: named(100, () => shop.retailer({}, "/1000")) });
  const search = async (count) =>
    assert.equal((await system.search({ q: "mug", retailers: times(count, (i) => `shop${i}`) })).offer_count, count);
  await search(100);
  const together = await interleaved(
    counts.map((count) => () => timed(() => search(count))),
    5,
  );

  const sums = [0];
  while (sums.length <= 100)
    sums.push(sums.at(-1) + (await timed(async () => (await fetch(`${shop.url}/1000?q=mug`)).json())));
  const inTurn = counts.map((count) => sums[count]);
  printTable(
    "Retailers that take 1 s each",
    ["Retailers", "Price Buster", "Times one retailer's", "One after another"],
    counts.map((count, i) => [
      count,
      `${(together[i] / 1000).toFixed(3)} s`,
      (together[i] / together[0]).toFixed(3),
      `${(inTurn[i] / 1000).toFixed(1)} s`,
    ]),
  );
  const curve = (name, colour, values) => ({ name, colour, seconds: values.map((ms) => ms / 1000) });
  writeFileSync(
    `${ROOT}/build/fanout.svg`,
    plot(counts, [curve("One after another", "#8a5300", inTurn), curve("Price Buster", "#0b7a55", together)]),
  );
}

export async function fullScale(t) {
  const shop = await startSlowShop(t);
  const retailers = {
    ...named(10, () => shop.retailer({}, "/15000")),
    slow: shop.retailer({ timeout_ms: 250_000 }, "/200000"),
  };
  const system = await deploy(t, { retailers });
  const names = Object.keys(retailers);
  async function measure(label, searches, asked) {
    let results;
    const ms = await timed(
      async () =>
        (results = await Promise.all(
          times(searches, (i) => system.search({ q: `mug ${i}`, retailers: asked, deadline_ms: 30_000 })),
        )),
    );
    return [
      label,
      `${(ms / 1000).toFixed(2)} s`,
      `${results.flatMap(({ offers }) => offers).length} of ${searches * asked.length}`,
    ];
  }
  printTable(
    "At full scale",
    ["Case", "Until the last answer", "Retailers' replies in them"],
    [
      await measure("20 different searches at once over 10 retailers of 15 s", 20, names.slice(0, 10)),
      await measure("Nine of them and one of 200 s, under a 30 s deadline", 1, names.slice(1)),
    ],
  );
  shop.close();
}
