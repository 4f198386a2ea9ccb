import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { check, deploy, priced, statuses, toToml } from "../support/deployment.js";
import { startPostgres } from "../support/postgres.js";
import { defer, output, PRICEBUSTER, run, tempFolder, writeFiles } from "../support/system.js";
import { times, until } from "../support/wait.js";

const NOBODY = 65_534;
const retailer = (statement, more) => ({
  kind: "sql",
  datasource: "db",
  statement,
  currency: "EUR",
  cache_s: 0,
  ...more,
});

test("SQLite in WAL mode, in a folder that cannot be written", async (t) => {
  const source = tempFolder(t);
  const sqlite = (...commands) => output(t, "sqlite3", [`${source}/prices.db`, ...commands]);
  await sqlite("pragma journal_mode = wal; create table article (title, price); insert into article values ('Mug', 4)");

  async function checkCopyOf(...names) {
    const cwd = tempFolder(t);
    const settings = {
      datasources: { db: { url: "sqlite:prices.db" } },
      retailers: { a: retailer("select * from article") },
    };
    writeFiles(cwd, { "pricebuster.toml": toToml(settings) });
    for (const name of names) copyFileSync(`${source}/${name}`, `${cwd}/${name}`);
    // Root may write anywhere, and another user may not reach the build folder.
    copyFileSync(PRICEBUSTER, `${cwd}/pricebuster`);
    chmodSync(cwd, 0o555);
    defer(t, () => chmodSync(cwd, 0o755));
    const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
    const flags = ["--config", "pricebuster.toml", "a", "--query", "mug", "--json"];
    const { stdout } = await run(t, `${cwd}/pricebuster`, ["check", ...flags], { cwd, ...user });
    assert.ok(!existsSync(`${cwd}/prices.db-shm`));
    return JSON.parse(stdout);
  }

  assert.deepEqual(priced(await checkCopyOf("prices.db")), ["Mug 4.00"]);
  await sqlite(".dbconfig no_ckpt_on_close on", "update article set price = 5");
  assert.match((await checkCopyOf("prices.db", "prices.db-wal")).error, /wal_checkpoint/);
});

test("PostgreSQL", async (t) => {
  const { url, sql } = await startPostgres(t);
  await sql(`create table article (title text, price numeric, ean bigint, code text);
             insert into article values ('Twine', 3, 725272730706, '0725272730706')`);
  const ask = (address, statement, ...flags) =>
    check(t, retailer(statement), { datasources: { db: { url: address } }, flags });

  await t.test("compares :gtin with a number column, a text column, and both", async () => {
    for (const condition of ["ean = :gtin", "code = :gtin", ":gtin is not null and (ean = :gtin or code = :gtin)"]) {
      const statement = `select title, price from article where ${condition}`;
      assert.deepEqual(priced(await ask(url, statement, "--gtin", "725272730706")), ["Twine 3.00"], condition);
      const without = await ask(url, statement, "--query", "twine");
      assert.deepEqual([without.status, without.offers], ["ok", []], without.printed);
    }
  });

  await t.test("moves on from a silent host, to one that it has to look up", async (t) => {
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.on("error", () => undefined)));
    await once(silent.listen(0, "127.0.0.1"), "listening");
    defer(t, () => (silent.close(), sockets.forEach((socket) => socket.destroy())));
    const hosts = url.replace("127.0.0.1", `127.0.0.1:${silent.address().port},localhost`);
    assert.deepEqual(priced(await ask(hosts, "select title, price from article", "--query", "x")), ["Twine 3.00"]);
    assert.notEqual(sockets.length, 0);
  });

  await t.test("shows no part of a password that was not percent-encoded", async () => {
    for (const password of ["first@planted", "planted/rest"]) {
      const result = await ask(url.replace(/:[^:]*@/, `:${password}@`), "select 1", "--query", "x");
      assert.match(result.error, /percent-encode/);
      assert.doesNotMatch(result.printed, /planted/);
    }
  });

  await t.test("one retailer's hung statements leave connections for the others", async (t) => {
    const system = await deploy(t, {
      datasources: { db: { url, pool_size: 3 } },
      retailers: {
        hung: retailer("select title, price from article, pg_sleep(600)", { timeout_ms: 600_000 }),
        well: retailer("select title, price from article"),
      },
    });
    await Promise.all(times(6, (i) => system.search({ q: `twine ${i}`, retailers: "hung", deadline_ms: 500 })));
    await until(async () => (await sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'")) === "2");
    assert.deepEqual(statuses(await system.search({ q: "twine", retailers: "well" })), { well: "ok" });
    await system.worker.stop("SIGKILL");
  });
});
