import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { deploy, feed } from "../support/deployment.js";
import { times } from "../support/wait.js";
import { startStore, STORES, watchClient } from "../support/watches.js";
import { brand, catalogue, model } from "./feeds.js";
import { median, named, percent, printTable, scoped, timed, whole } from "./measure.js";

const WATCHES = 10_000;
const POINTS = 1_000_000;
const SEARCHES_PER_SECOND = 50;
const DEADLINE_MS = 1000;

/** Searches at a steady rate until `isOver`, and counts those that are complete by their deadline at the client. */
async function searchBeside(system, isOver) {
  const searches = [];
  for (let i = 0; !isOver(); i++, await sleep(1000 / SEARCHES_PER_SECOND)) {
    const start = performance.now();
    const q = `${brand((i * 7) % WATCHES)} ${model((i * 7) % WATCHES)}`;
    const asked = system.search({ q, deadline_ms: DEADLINE_MS, max_age_s: 0 });
    searches.push(
      asked.then(
        ({ complete }) => complete && performance.now() - start <= DEADLINE_MS,
        () => false,
      ),
    );
  }
  const onTime = await Promise.all(searches);
  return `${percent(onTime.filter(Boolean).length, onTime.length)} of ${whole(onTime.length)}`;
}

/** One watch gets all the points: ten retailers whose price changes every ten minutes. */
async function timeChart(api, sql, watch) {
  const now = Math.floor(Date.now() / 1000);
  await sql(`WITH RECURSIVE n (i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < ${POINTS})
    INSERT INTO points SELECT '${watch.id}', i - ${POINTS + 1}, ${now} - (${POINTS + 60} - i) * 60, 'shop' || (i % 10),
    'shop' || (i % 10), '1', 'priced', CAST(200 + i * 7919 % 97 AS TEXT), NULL, 200 + i * 7919 % 97 FROM n`);
  const medians = [];
  for (const days of [Infinity, 30]) {
    const since = `${new Date(Math.max(now - days * 86_400, 0) * 1000).toISOString().slice(0, 19)}Z`;
    const samples = [];
    while (samples.length < 21)
      samples.push(
        await timed(async () => assert.ok((await api.points(watch, `?samples=300&since=${since}`)).length > 2900)),
      );
    medians.push(`${median(samples).toFixed(0)} ms`);
  }
  return medians;
}

async function measure(t, kind) {
  const store = await startStore(t, kind);
  const files = { "all.csv": catalogue(WATCHES) };
  const system = await deploy(t, { files, store: store.settings, retailers: named(10, () => feed("all.csv")) });
  const api = watchClient(system.url);
  const sql = (statement) => store.sql(system, statement);
  const added = [];
  let next = 0;
  const addSome = async () => {
    for (let i = next++; i < WATCHES; i = next++)
      added.push(await api.add({ search: { q: `${brand(i)} ${model(i)}` }, alert: { drop_percent: 10 } }));
  };
  await Promise.all(times(4, addSome));

  let isOver = false;
  const searching = searchBeside(system, () => isOver);
  const ms = await timed(async () => {
    const watcher = await system.launchWatched("watcher");
    while ((await watcher.metric('watch_checks_total{outcome="stored"}')) < WATCHES) await sleep(250);
  });
  isOver = true;
  const onTime = await searching;
  assert.equal(await sql("SELECT count(*) FROM watches WHERE best IS NOT NULL AND problem IS NULL"), String(WATCHES));
  return [kind, `${(ms / 1000).toFixed(0)} s`, onTime, ...(await timeChart(api, sql, added[0]))];
}

export async function watches() {
  const rows = [];
  for (const kind of STORES) rows.push(await scoped((t) => measure(t, kind)));
  printTable(
    `${whole(WATCHES)} watches over ten feeds, and one with ${whole(POINTS)} points`,
    ["Store", "All checked in", "Searches on time beside it", "Chart of all", "Chart of a month"],
    rows,
  );
}
