import assert from "node:assert/strict";
import { configure, feed } from "../support/deployment.js";
import { times, until } from "../support/wait.js";
import { median, megabytes, printTable, scoped, timed, whole } from "./measure.js";

const KINDS = "Headphones Speaker Kettle Monitor Keyboard Drill Router Camera Lamp Printer".split(" ");
const TRAITS = "Wireless Compact Digital Portable Steel Smart Classic".split(" ");
const COLOURS = "Black White Red Blue Silver Green".split(" ");
export const brand = (i) =>
  `${"BCDFGHKLMN"[i % 10]}${"aeiou"[(i >> 3) % 5]}${["rvex", "ltra", "nson", "mbit", "dora", "stel", "quin"][(i >> 5) % 7]}`;
export const model = (i) => `${"ABCDEFGHJK"[i % 10]}${"RSTVWXZ"[i % 7]}-${1000 + i}`;
export const productTitle = (i) =>
  `${brand(i)} ${model(i)} ${TRAITS[i % 7]} ${KINDS[(i * 7) % 10]} ${COLOURS[(i >> 2) % 6]}`;
const row = (i) =>
  `${i},${productTitle(i)},${brand(i)},${model(i)},${5 + ((i * 7919) % 900)}.${10 + (i % 90)},in stock,https://shop.example/p/${i}`;

export const catalogue = (rows) => `id,title,brand,mpn,price,availability,url\n${times(rows, row).join("\n")}\n`;

async function measure(t, rows) {
  const files = { "big.csv": catalogue(rows) };
  const system = await configure(t, { files, retailers: { big: feed("big.csv") } });
  system.launch("broker");
  system.launch("frontend");
  await until(async () => (await system.get("/readyz")).ok);
  let worker;
  const ready = await timed(() => ((worker = system.launch("worker")), system.ready()));
  async function searchTime(query) {
    const samples = [];
    for (let i = 0; i < 101; i++)
      samples.push(await timed(async () => assert.ok((await system.search({ q: query((i * 9973) % rows) })).best)));
    return `${median(samples).toFixed(1)} ms`;
  }
  const searches = [await searchTime((i) => `${brand(i)} ${model(i)}`), await searchTime((i) => KINDS[i % 10])];
  return [whole(rows), `${(ready / 1000).toFixed(1)} s`, `${whole(megabytes(worker.pid, "VmHWM"))} MB`, ...searches];
}

export async function feeds() {
  const rows = [await scoped((t) => measure(t, 100_000)), await scoped((t) => measure(t, 1_000_000))];
  printTable(
    "A CSV feed",
    ["Rows", "Ready in", "Worker's peak memory", "Search for a model", "For a word in a tenth of the rows"],
    rows,
  );
}
