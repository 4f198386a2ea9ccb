// Shops whose pages are built by scripts, read with a real Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { check, configure, deploy, feed, priced, statuses } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { childrenOf, defer, isAlive, PRICEBUSTER, start, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";

const APP = `
  const show = (items) => (document.querySelector("ul").innerHTML =
    items.map(({ title, price }) => "<li><h2>" + title + "</h2><b>" + price + " €</b></li>").join(""));
  const load = (address) => fetch(address, { method: "POST", body: new URLSearchParams(location.search).get("q") })
    .then((reply) => reply.json()).then(show);`;
const shell = (script) =>
  `<link rel="stylesheet" href="/a.css"><h1>Search results</h1><img src="/logo.png"><ul></ul>
   <script src="/app.js"></script><script>${script}</script>`;

/** `scripts` gives each page's script by its path. */
const startApp = (t, scripts) =>
  startShop(t, ({ path, body }, response) => {
    if (path === "/robots.txt") return "User-agent: *\nDisallow: /closed";
    if (path === "/app.js") return withStatus(response, 200, APP, { "Content-Type": "text/javascript; charset=utf-8" });
    if (path === "/api") return body === "nothing" ? [] : [{ title: `Grüne ${body}`, price: "12,50" }];
    if (path === "/old-api") return withStatus(response, 307, "", { Location: "/api" });
    if (path === "/hang") return undefined;
    if (!(path in scripts)) return withStatus(response, 500);
    return withStatus(response, 200, shell(scripts[path]), { "Content-Type": "text/html", "Set-Cookie": "visit=1" });
  });

const rendered = (shop, path, more) => ({
  kind: "html",
  url: `${shop.url}${path}?q={query}`,
  render: true,
  items: "//li",
  fields: { title: "h2", price: "b" },
  cache_s: 0,
  timeout_ms: 60_000,
  pause_after_failures: 0,
  ...more,
});

const childrenOfAnyThread = (pid) =>
  readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean).map(Number),
  );

test("pages that scripts build", async (t) => {
  const other = await startShop(t, (call, response) =>
    withStatus(response, 200, {}, { "Access-Control-Allow-Origin": "*" }),
  );
  const sockets = [];
  const direct = createServer((socket) => sockets.push(socket.destroy()));
  await once(direct.listen(0, "127.0.0.1"), "listening");
  defer(t, () => direct.close());
  const shop = await startApp(t, {
    "/plain": 'load("/old-api")',
    "/late": 'alert("Welcome"); fetch("/hang"); setTimeout(() => load("/api"), 400)',
    "/moved": 'location.replace("/plain" + location.search)',
    "/failing": 'load("/broken")',
    "/forbidden": 'load("/closed")',
    "/endless": "for (;;);",
    "/curious": `const socket = new WebSocket("ws://127.0.0.1:${direct.address().port}/");
                 socket.onclose = () => fetch("${other.url}/count").then(() => load("/api"));`,
  });
  const system = await deploy(t, {
    retailers: {
      ...Object.fromEntries(
        ["plain", "late", "moved", "failing", "forbidden"].map((name) => [name, rendered(shop, `/${name}`)]),
      ),
      curious: rendered(shop, "/curious", { headers: { "X-Key": "header-secret-1234" } }),
      endless: rendered(shop, "/endless", { timeout_ms: 2000 }),
      limited: rendered(shop, "/plain", { rate_limit: ["3/h"] }),
    },
  });
  const search = (retailers, q = "Tasse") => system.search({ q, retailers, deadline_ms: 60_000 });
  const found = async (name) => priced(await search(name));
  const reportOf = async (name, q) => (await search(name, q)).retailers[0];

  await t.test("are read, with the shop's cookie, our own name, and no pictures or styles", async () => {
    assert.deepEqual(await found("plain"), ["Grüne Tasse 12.50"]);
    assert.deepEqual(
      shop.calls.map(({ path }) => path),
      ["/robots.txt", "/plain", "/app.js", "/old-api", "/api"],
    );
    assert.equal(shop.calls.at(-1).headers.cookie, "visit=1");
    assert.ok(shop.calls.every(({ headers }) => headers["user-agent"].startsWith("PriceBuster/")));
  });

  await t.test("also after a dialog, a timer, a request that never ends, or a move", async () => {
    for (const name of ["late", "moved"]) assert.deepEqual(await found(name), ["Grüne Tasse 12.50"], name);
  });

  await t.test("an empty page is an answer only if its requests worked", async () => {
    assert.equal((await reportOf("plain", "nothing")).status, "ok");
    assert.match((await reportOf("failing")).detail, /HTTP 500/);
    assert.equal((await reportOf("forbidden")).status, "blocked");
    assert.equal((await reportOf("limited")).status, "rate_limited");
  });

  await t.test("reach other sites only through the worker, and without the shop's key", async () => {
    assert.deepEqual(await found("curious"), ["Grüne Tasse 12.50"]);
    assert.deepEqual([sockets.length, other.calls.length, other.calls[0].headers["x-key"]], [0, 1, undefined]);
    assert.equal(shop.calls.at(-1).headers["x-key"], "header-secret-1234");
  });

  await t.test("an endless script times out, and more pages than tabs take turns", async () => {
    assert.equal((await reportOf("endless")).status, "timeout");
    const results = await Promise.all(times(6, (i) => search("plain", `Tasse ${i}`)));
    assert.deepEqual(
      results.flatMap(priced),
      times(6, (i) => `Grüne Tasse ${i} 12.50`),
    );
  });

  await t.test("Chromium is started again after a crash, and ends with the worker", async () => {
    const [first] = childrenOfAnyThread(system.worker.pid);
    process.kill(first, "SIGKILL");
    await until(() => childrenOfAnyThread(system.worker.pid).length === 0);
    assert.deepEqual(await found("plain"), ["Grüne Tasse 12.50"]);
    const [second] = childrenOfAnyThread(system.worker.pid);
    const family = [second, ...childrenOf(second)];
    await system.worker.stop();
    await until(() => !family.some(isAlive));
  });
});

test("a pasted link is rendered too, and leaves no files behind", async (t) => {
  const product = { "@type": "Product", name: "Tin Mug", offers: { price: "4.00", priceCurrency: "EUR" } };
  const shop = await startApp(t, {
    "/mug": `document.body.innerHTML = '<h1>Tin Mug</h1><script type="application/ld+json">${JSON.stringify(product)}<\\/script>'`,
  });
  const retailer = { kind: "links", allow_private: true, render: true, timeout_ms: 60_000 };
  const TMPDIR = tempFolder(t);
  const result = await check(t, retailer, { flags: ["--link", `${shop.url}/mug`], env: { TMPDIR } });
  assert.deepEqual([priced(result), readdirSync(TMPDIR)], [["Tin Mug 4.00"], []], result.printed);
});

test("without Chromium, that retailer says what to install and the others work", async (t) => {
  const shop = await startApp(t, { "/plain": "" });
  const system = await configure(t, {
    files: { "a.csv": "title,price\nTasse,4\n" },
    retailers: { app: rendered(shop, "/plain"), list: feed("a.csv") },
  });
  for (const command of ["broker", "frontend"]) system.launch(command);
  start(t, PRICEBUSTER, ["worker", "--config", system.config], {
    env: { PRICEBUSTER_CHROMIUM: `${system.folder}/none` },
  });
  await system.ready();
  const result = await system.search({ q: "Tasse" });
  assert.deepEqual(statuses(result), { app: "error", list: "ok" });
  assert.match(result.retailers[0].detail, /apt install chromium/);
});
