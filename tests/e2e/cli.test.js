import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { client, deploy, feed, statuses } from "../support/deployment.js";
import { freePort, output, PRICEBUSTER, ROOT, run, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

async function up(t, config, env) {
  const listen = `127.0.0.1:${await freePort()}`;
  start(
    t,
    PRICEBUSTER,
    ["up", "--config", config, "--listen", listen, "--broker", `tcp://127.0.0.1:${await freePort()}`],
    { env },
  );
  const system = client(`http://${listen}`);
  await until(async () => Object.values(await system.retailers()).every(({ state }) => state === "ready"));
  return system;
}

test("every command's help has an example", async (t) => {
  const commands = [
    ...(await output(t, PRICEBUSTER, ["--help"])).split("Subcommands:")[1].matchAll(/^ {2}([a-z-]+) {2}/gm),
  ].map(([, name]) => name);
  assert.ok(commands.includes("keygen"));
  for (const command of commands)
    assert.match(await output(t, PRICEBUSTER, [command, "--help"]), new RegExp(`Example:\\s+pricebuster ${command}`));
  assert.equal((await run(t, PRICEBUSTER, ["serach"])).status, 2);
});

test("init writes a configuration that works, and overwrites nothing", async (t) => {
  const folder = tempFolder(t);
  await output(t, PRICEBUSTER, ["init", folder]);
  assert.equal((await run(t, PRICEBUSTER, ["init", folder])).status, 1);
  assert.match(await output(t, PRICEBUSTER, ["check", "example"], { cwd: folder }), /3 offers, 0 rejected/);
  const system = await up(t, `${folder}/pricebuster.toml`);
  assert.match(
    await output(t, PRICEBUSTER, ["search", "kettle", "--url", system.url]),
    /Lowest: 29\.85 EUR at example/,
  );
});

test("the demo finds a winner among every kind of source", async (t) => {
  const shop = `127.0.0.1:${await freePort()}`;
  start(t, PRICEBUSTER, ["demo-shop", `${ROOT}/deploy/demo/shops`, "--listen", shop]);
  const system = await up(t, `${ROOT}/deploy/demo/pricebuster.toml`, {
    DEMO_SHOP: `http://${shop}`,
    DEMO_LINKS: `http://${shop}`,
    PRICEBUSTER_STATE_DIR: tempFolder(t),
  });
  assert.equal(statuses(await system.search({ q: "orbit x3" })).hazel, "timeout");
  const { examples } = await (await system.get("/page.json")).json();
  const results = await Promise.all(examples.map((q) => system.search({ q, deadline_ms: 30_000, limit: 200 })));
  for (const result of results) assert.ok(result.complete && result.best, JSON.stringify(result.retailers));
  assert.equal(new Set(results.flatMap(({ offers }) => offers.map((offer) => offer.retailer))).size, 8);
  for (const { url, title } of results.flatMap(({ offers }) => offers)) {
    assert.ok(url.startsWith(`http://${shop}/`), url);
    assert.ok((await (await fetch(url)).text()).includes(title), url);
  }
});

test("search aligns its table, and retailers' text stays text", async (t) => {
  const list =
    'title,price,seller\n保温杯 Mug,4.00,\n"=HYPERLINK(""x"") Mug",5.00,@evil\nMug \x1b[2J\x07\u009b2J\u202e,1234.00,\n';
  const system = await deploy(t, { files: { "a.csv": list }, retailers: { a: feed("a.csv") } });
  const search = (...flags) => output(t, PRICEBUSTER, ["search", "mug", "--url", system.url, ...flags]);

  const table = await search();
  const caveatColumns = table
    .split("\n")
    .slice(1, 4)
    .map((line) => line.replace(/\p{sc=Han}/gu, "..").indexOf("shipping"));
  assert.ok(caveatColumns[0] > 0 && new Set(caveatColumns).size === 1, table);
  const csv = await search("--csv");
  assert.match(csv, /"'=HYPERLINK/);
  assert.match(csv, /,'@evil,/);
  const json = await search("--json", "--quantity", "2");
  assert.equal(JSON.parse(json).best.total.amount, "8.00");
  for (const printed of [table, csv, json]) assert.doesNotMatch(printed.replace(/\r?\n/g, ""), /\p{Cc}/u);

  const refused = await run(t, PRICEBUSTER, ["search", "mug", "--url", system.url, "--quantity", "0"]);
  assert.deepEqual([refused.status, /quantity/.test(refused.stderr)], [2, true]);
  assert.equal(
    (await run(t, PRICEBUSTER, ["search", "mug", "--url", `http://127.0.0.1:${await freePort()}`])).status,
    1,
  );
  const onTerminal = await output(t, "script", ["-qec", `${PRICEBUSTER} search mug --url ${system.url}`, "/dev/null"]);
  assert.match(onTerminal, /0 of 1[^]*Lowest: 4\.00 EUR/);
});

test("every configuration in the manual is valid", async (t) => {
  const pages = [
    "README.md",
    ...readdirSync(`${ROOT}/docs`)
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const examples = pages.flatMap((page) => [
    ...readFileSync(`${ROOT}/${page}`, "utf8").matchAll(/```toml\n([^]*?)```/g),
  ]);
  assert.ok(examples.length > 5);
  const faults = [];
  for (const [, example] of examples) {
    const named = [...example.matchAll(/"([\w-]+\.(?:csv|txt|xlsx))"/g)].map(([, file]) => [file, ""]);
    const cwd = tempFolder(t, { ...Object.fromEntries(named), "pricebuster.toml": example });
    const env = Object.fromEntries([...example.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, "some-secret-value"]));
    // A retailer's table is read only when it is asked for. The bad barcode then ends the command before any request.
    const names = new Set([...example.matchAll(/^\[retailers\.([\w-]+)/gm)].map(([, name]) => name));
    for (const name of names.size > 0 ? names : ["nobody"]) {
      const { stderr } = await run(t, PRICEBUSTER, ["check", name, "--gtin", "1"], { cwd, env });
      if (!/nobody|--gtin must be|a worker of your own/.test(stderr)) faults.push(stderr + example);
    }
  }
  assert.deepEqual(faults, []);
});
