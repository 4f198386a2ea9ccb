import assert from "node:assert/strict";
import { test } from "node:test";
import { check, deploy, priced, statuses } from "../support/deployment.js";
import { PASSWORD, startPostgres } from "../support/postgres.js";
import { output, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const SCHEMA =
  "create table article (name text, price numeric); insert into article values ('Zener Diode', 4.125), ('Baker''s Mug', 12.5)";
const FIND = "select name as title, price from article where lower(name) like '%' || lower(:query) || '%'";
const ENDLESS =
  "with recursive n(i) as (select 1 union all select i + 1 from n) select 'x' as title, max(i) as price from n";
const retailer = (statement, more) => ({
  kind: "sql",
  datasource: "db",
  statement,
  currency: "EUR",
  locale: "de-DE",
  cache_s: 0,
  ...more,
});

async function checkBehaviour(t, url, countRows) {
  const ask = (statement, query, more) =>
    check(t, retailer(statement, more), { datasources: { db: { url } }, flags: ["--query", query] });
  assert.deepEqual(priced(await ask(FIND, "zener")), ["Zener Diode 4.125"]);
  assert.deepEqual(priced(await ask(FIND, "baker's")), ["Baker's Mug 12.50"]);
  const hostile = await ask(FIND, "x' or 1=1; drop table article; --");
  assert.deepEqual([hostile.status, hostile.offers], ["ok", []]);
  assert.match((await ask("delete from article returning name as title, price", "mug")).error, /read-?only/);
  assert.equal(await countRows(), "2");
  assert.match((await ask("select name as title from article", "mug")).error, /price/);
  assert.equal((await ask(ENDLESS, "mug", { timeout_ms: 300 })).status, "timeout");
}

test("SQLite", async (t) => {
  const file = `${tempFolder(t)}/prices.db`;
  const sql = async (statement) => (await output(t, "sqlite3", [file, statement])).trim();
  await sql(SCHEMA);
  await checkBehaviour(t, `sqlite:${file}`, () => sql("select count(*) from article"));
});

test("PostgreSQL", async (t) => {
  const { url, sql } = await startPostgres(t);
  await sql(SCHEMA);
  const others = "from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()";

  await t.test("runs statements read-only, bound and timed", async (t) => {
    await checkBehaviour(t, url, () => sql("select count(*) from article"));
    await until(async () => (await sql(`select count(*) ${others}`)) === "0");
  });

  await t.test("never shows the password", async (t) => {
    for (const faulty of [url.replace("prices:", "nobody:"), `${url}?nonsense`, url.replace("@", "%zz@")]) {
      const result = await check(t, retailer(FIND), {
        datasources: { db: { url: faulty } },
        flags: ["--query", "mug"],
      });
      assert.equal(result.status, "error");
      assert.ok(!result.printed.includes(PASSWORD), result.printed);
    }
  });

  await t.test("retailers share a bounded pool that replaces broken connections", async (t) => {
    const slow = retailer(`${FIND} and pg_sleep(0.02) is not null`);
    const system = await deploy(t, {
      datasources: { db: { url, pool_size: 2 } },
      retailers: { a: slow, b: { ...slow } },
    });
    const results = await Promise.all(times(20, (i) => system.search({ q: "mug", brand: `b${i}` })));
    assert.ok(results.every((result) => result.complete));
    assert.equal(await sql(`select count(pg_terminate_backend(pid, 5000)) ${others}`), "2");
    assert.deepEqual(statuses(await system.search({ q: "mug" })), { a: "ok", b: "ok" });
  });
});
