// What `pricebuster add` does to the configuration, and what it asks.
import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fronts from "../support/storefronts.js";
import { PRICEBUSTER, start, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const { add, page, priceList, startSite } = fronts;

const OLD = '# My shops\n[retailers.old]   # the first\nkind = "feed"\nsource = "old.csv"\ncurrency = "EUR"\n';
const RATES = 'rates = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"';
const filesWith = (config, list = priceList()) => ({
  "pricebuster.toml": config,
  "old.csv": priceList(),
  "list.csv": list,
});

test("the first retailer makes the file", async (t) => {
  const added = await add(t, "lists/Müller & Söhne ${HOME}.csv", {
    files: { "lists/Müller & Söhne ${HOME}.csv": priceList() },
  });
  assert.equal(await added.priceOf(), "17.25 EUR");
  assert.match(added.text, /\[retailers.muller-sohne-home\]\nkind = "feed"\nsource = "lists\//);
});

test("comments, line ends, permissions and a symlink stay", async (t) => {
  const old = OLD.replaceAll("\n", "\r\n").trimEnd();
  const folder = tempFolder(t, { "real/prices.toml": old, "list.csv": priceList() });
  chmodSync(join(folder, "real/prices.toml"), 0o640);
  symlinkSync("real/prices.toml", join(folder, "pricebuster.toml"));
  const { text } = await add(t, "list.csv", { folder, flags: ["--set", "shipping=4.95"] });
  assert.equal(
    text,
    `${old}\r\n\r\n[retailers.list]\r\nkind = "feed"\r\nsource = "list.csv"\r\nshipping = "4.95"\r\ncurrency = "EUR"\r\n`,
  );
  assert.ok(lstatSync(join(folder, "pricebuster.toml")).isSymbolicLink());
  assert.equal(statSync(join(folder, "real/prices.toml")).mode & 0o777, 0o640);
  assert.deepEqual(readdirSync(join(folder, "real")), ["prices.toml"]);
});

test("a second currency adds the rates, however `search` is written", async (t) => {
  for (const [before, after] of [
    [OLD, `${OLD}\n[search]\n${RATES}\n`],
    [`[search] # mine\ncountry = "DE"\n${OLD}`, `[search] # mine\n${RATES}\ncountry = "DE"\n${OLD}`],
    [`search = { currency = "EUR" }\n`, `search = { ${RATES}, currency = "EUR" }\n`],
    [`search.currency = "EUR"\n`, `search.${RATES}\nsearch.currency = "EUR"\n`],
    [`[search.extra_rates]\nUAH = "48"\n${OLD}`, `search.${RATES}\n[search.extra_rates]\nUAH = "48"\n${OLD}`],
    [`[search]\nrates = "\${RATES}"\n${OLD}`],
    [`[search]\nextra_rates = { GBP = "0.8" }\n${OLD}`],
  ]) {
    const { text } = await add(t, "list.csv", { files: filesWith(before, priceList(" GBP")) });
    assert.equal(text.slice(0, text.indexOf("\n[retailers.list]")), after ?? before);
  }
});

test("a source is added once, and a name is not taken twice", async (t) => {
  const folder = tempFolder(t, { ...filesWith(OLD), "more/old.csv": priceList() });
  const again = await add(t, "./more/../old.csv", { folder });
  assert.deepEqual([again.status, again.text], [0, OLD]);
  assert.match(again.stdout, /already, as old/);
  assert.match((await add(t, "old.csv", { files: filesWith(`${OLD}enabled = false\n`) })).stdout, /switched off/);
  const clash = await add(t, "list.csv", { folder, flags: ["--name", "old"] });
  assert.deepEqual([clash.status, clash.text], [2, OLD]);
  assert.match((await add(t, "more/old.csv", { folder })).text, /\[retailers.old-2\]/);
  assert.match((await add(t, "old.csv", { folder, flags: ["--name", "a.b"] })).text, /\[retailers."a.b"\]/);

  const shop = await startSite(t, { "/wp-json/wc/store/v1/products": fronts.storeApi });
  const { text } = await add(t, shop.url, { folder });
  const form = await startSite(t, { "/find": ({ q }) => fronts.results(q) });
  const own = `[retailers.own]\nkind = "html"\nurl = "${form.url}/find?sort=price&q={query}"\n`;
  assert.equal((await add(t, `${form.url}/find?q=kettle`, { files: filesWith(own) })).text, own);
  assert.equal((await add(t, `${shop.url}/cart/`, { folder })).text, text);
});

test("several at once all get in", async (t) => {
  const folder = tempFolder(t, Object.fromEntries(times(4, (i) => [`${i}.csv`, priceList()])));
  await Promise.all(times(4, (i) => add(t, `${i}.csv`, { folder })));
  assert.equal(readFileSync(join(folder, "pricebuster.toml"), "utf8").match(/\[retailers/g).length, 4);
});

test("a failure names its cause and changes nothing", async (t) => {
  for (const [config, list, words, status, cause] of [
    [OLD, priceList(), ["lost.csv"], 2, /no file "lost.csv"/],
    [OLD, priceList(), ["ftp://127.0.0.1/list.csv"], 2, /only http/],
    [OLD, priceList(), ["http://127.0.0.1:port/"], 2, /^pricebuster: `source` must be/],
    [OLD, priceList(), ["list.csv", "--name", "a b"], 2, /--name/],
    [OLD, priceList(), ["list.csv", "--currency", "euro"], 2, /--currency/],
    [OLD, priceList(), ["list.csv", "--set", "shiping=1"], 2, /did you mean `shipping`/],
    [OLD, priceList(""), ["list.csv", "--yes"], 1, /--currency/],
    [OLD, "Dear customer,\nthank you.\n", ["list.csv"], 1, /price list/],
    [OLD, Buffer.from("title,price\nKäse,4 EUR\n", "latin1"), ["list.csv"], 1, /`encoding`.*--set/],
    ["[search\n", priceList(), ["list.csv"], 2, /pricebuster.toml:1/],
    ["retailers = {}\n", priceList(), ["list.csv"], 1, /would not be valid/],
  ]) {
    const added = await add(t, words[0], { files: filesWith(config, list), flags: words.slice(1) });
    assert.deepEqual([added.status, added.text], [status, config], added.printed);
    assert.match(added.stderr, cause);
    assert.equal(readdirSync(added.folder).length, 3);
  }
});

test("a shop's text stays text in the file and on the terminal", async (t) => {
  const name = "Pike&quot;&#10;[retailers.x] ${HOME} \\ \u202e";
  const shop = await startSite(t, {
    "/": page("", `<meta property="og:site_name" content="${name}">`),
    "/wp-json/wc/store/v1/products": (call) => [
      ...fronts.storeApi(call),
      { ...fronts.storeApi(call)[0], id: 9, name: "\u009b2J\u001b[0m" },
    ],
  });
  const added = await add(t, shop.url);
  assert.equal(await added.priceOf(), "17.25 GBP");
  assert.ok(added.text.includes('label = "Pike\\" [retailers.x] ${:-$}{HOME} \\\\ \\u202e"'), added.text);
  for (const character of ["\u001b", "\u009b", "\u202e"]) assert.ok(!added.printed.includes(character));
});

test("a secret in an address is never shown, and may stay in the environment", async (t) => {
  const secret = "s3cr3t0123456789";
  const shop = await startSite(t, { "/list": ({ parameters }) => (parameters.token === secret ? priceList() : "") });
  const added = await add(t, `${shop.url}/list?token=${secret}`);
  assert.equal(await added.priceOf(), "17.25 EUR");
  assert.equal(statSync(join(added.folder, "pricebuster.toml")).mode & 0o777, 0o600);
  const failed = await add(t, `${shop.url.replace("//", `//me:${secret}@`)}/apikey/${secret}/x.csv`);
  const kept = await add(t, shop.url + "/list?token=${KEY}", { env: { KEY: secret } });
  assert.equal(await kept.priceOf(), "17.25 EUR");
  assert.ok(!(added.printed + failed.printed + kept.printed + kept.text).includes(secret));
});

/** Runs `add` on a terminal, and answers each question that it expects. */
async function converse(t, folder, source, dialogue) {
  const driver = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const running = start(t, "python3", ["-c", driver, PRICEBUSTER, "add", source], { cwd: folder, stdio: "pipe" });
  let seen = 0;
  for (const [question, answer] of dialogue) {
    await until(() => question.test(running.stdout.slice(seen)));
    seen = running.stdout.length;
    running.stdin.write(answer);
  }
  return { status: await running.exited, text: readFileSync(join(folder, "pricebuster.toml"), "utf8") };
}

test("on a terminal it asks what is open, and whether to write", async (t) => {
  const folder = tempFolder(t, filesWith(OLD, Buffer.from("title;price\nKäse;1.299\n", "latin1")));
  const questions = [
    [/encoding.*\[windows-1252\] $/, "\n"],
    [/currency.* $/, "euro\n"],
    [/currency.* $/, "eur\n"],
    [/decimal mark.* $/, "c\n"],
  ];
  const confirm = /Käse +1299.00 EUR[^]*\[Y\/n\] $/;
  for (const refusal of ["n\n", "\u0004"])
    assert.deepEqual(await converse(t, folder, "list.csv", [...questions, [confirm, refusal]]), {
      status: 1,
      text: OLD,
    });
  const { text } = await converse(t, folder, "list.csv", [...questions, [confirm, "\n"]]);
  assert.match(text, /encoding = "windows-1252"\ncurrency = "EUR"\nlocale = "de-DE"\n$/);
});

test("on a terminal it asks for a word to search for, and whether a page stands for its shop", async (t) => {
  const shop = await startSite(t, {
    "/": page(fronts.searchForm()),
    "/find": ({ q }) => fronts.results(q.length < 4 ? "none" : q),
    "/item/3": fronts.productPage(fronts.PRODUCTS[2], fronts.searchForm()),
  });
  const folder = tempFolder(t, filesWith(OLD));
  const confirm = [/\[Y\/n\] $/, "y\n"];
  assert.match((await converse(t, folder, shop.url, [[/shop sells: $/, "teapot\n"], confirm])).text, /q={query}/);
  assert.match((await converse(t, folder, `${shop.url}/item/3`, [[/\[S\/p\] $/, "p\n"], confirm])).text, /pages = /);
});
