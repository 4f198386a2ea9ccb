import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { check, deploy, feed, statuses } from "../support/deployment.js";
import { validator } from "../support/schema.js";
import { echo, hang, startShop } from "../support/shop.js";
import { gate, times } from "../support/wait.js";

const files = { "a.csv": `title,price\n${times(24, (i) => `Lark M${i + 100} Mug,${i + 10}\n`).join("")}` };
const bearer = (key) => (key ? { Authorization: `Bearer ${key}` } : {});
const post = (system, path, body, { key, ...options } = {}) =>
  fetch(`${system.url}${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...bearer(key) },
    body: typeof body === "string" ? body : JSON.stringify(body),
    ...options,
  });
const mugs = (count) => times(count, (i) => ({ ref: `p${i}`, q: `lark m${i + 100}` }));

test("24 searches beside a hung shop share one deadline, and a bad one costs no other", async (t) => {
  const shop = await startShop(t, hang);
  const system = await deploy(t, {
    files,
    retailers: { a: feed("a.csv"), hung: shop.retailer({ timeout_ms: 120_000 }) },
  });
  const searches = [...mugs(24), { ref: 7, q: "mug", quantity: 0 }, { q: "mug", colour: "red" }, "mug"];
  // One after another, they would take 72 s.
  const signal = AbortSignal.timeout(30_000);
  const body = await (
    await post(system, "/v1/searches", { searches, deadline_ms: 3000, quantity: 2 }, { signal })
  ).json();
  body.results.slice(0, 24).forEach((result, i) => {
    assert.deepEqual([result.ref, result.best.total.amount, result.offers.length], [`p${i}`, `${2 * (i + 10)}.00`, 1]);
    assert.deepEqual(statuses(result), { a: "ok", hung: "timeout" });
  });
  assert.deepEqual(
    body.results.slice(24).map(({ ref, error }) => `${ref} ${error.parameter}`),
    ["7 quantity", "null colour", "null searches"],
  );
  const { paths, components } = parse(await (await system.get("/openapi.yaml")).text());
  validator({ ...paths["/v1/searches"].post.responses[200].content["application/json"].schema, components })(body);
  shop.close();
});

test("a stream sends each search as soon as it is final", async (t) => {
  const released = gate();
  const shop = await startShop(t, async (call) => (call.q === "slow mug" && (await released), echo(call)));
  const system = await deploy(t, { retailers: { a: shop.retailer() } });
  const response = await post(system, "/v1/searches/stream", { searches: [{ q: "slow mug" }, { q: "quick mug" }] });
  let received = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    received += piece;
    if (received.includes("quick mug")) released.open();
  }
  const events = [...received.matchAll(/event: (\w+)\ndata: (.+)\n\n/g)];
  assert.deepEqual(
    events.map(([, name, data]) => `${name} ${JSON.parse(data).index}`),
    ["result 1", "result 0", "done undefined"],
  );
});

test("a bad call is refused whole, with its cause", async (t) => {
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  const bad = [
    ["{", 400, undefined],
    [{}, 400, "searches"],
    [{ searches: mugs(201) }, 400, "searches"],
    [{ searches: mugs(1), deadline: 5 }, 400, "deadline"],
    [{ searches: mugs(1), currency: "euros" }, 400, "currency"],
    [{ searches: mugs(1), retailers: [1] }, 400, "retailers"],
    [{ searches: [{ q: "x".repeat(1 << 20) }] }, 413, undefined],
  ];
  for (const [body, status, parameter] of bad) {
    const response = await post(system, "/v1/searches", body);
    assert.deepEqual([response.status, (await response.json()).parameter], [status, parameter]);
  }
  assert.deepEqual(await (await post(system, "/v1/searches", { searches: [] })).json(), { results: [] });
});

test("a call is admitted whole, and then all its searches count against the key", async (t) => {
  const api_keys = { site: { key: "site-secret-0123456789", rate_limit: ["10/h"] } };
  const system = await deploy(t, { files, frontend: { api_keys, cors_origins: ["https://site.example"] } });
  const ask = async (count) => (await post(system, "/v1/searches", { searches: mugs(count) }, api_keys.site)).status;
  assert.deepEqual([await ask(9), await ask(24), await ask(1)], [200, 200, 429]);
  const { headers } = await system.get(
    "/v1/searches",
    {},
    { method: "OPTIONS", headers: { Origin: "https://site.example" } },
  );
  assert.match(headers.get("access-control-allow-methods"), /POST/);
  assert.match(headers.get("access-control-allow-headers"), /Content-Type/);
});

test("an EventSource that connects again after its result is told to stop", async (t) => {
  const system = await deploy(t, { files, retailers: { a: feed("a.csv") } });
  const ask = (more) =>
    system.get("/v1/search/stream", { q: "mug" }, { headers: { Accept: "text/event-stream", ...more } });
  const [, id] = (await (await ask()).text()).match(/^id: (.+)\nevent: result$/m);
  assert.equal((await ask({ "Last-Event-ID": id })).status, 204);
});

test("no route shows a restricted key any trace of another retailer", async (t) => {
  const api_keys = {
    staff: { key: "staff-secret-0123456789", scopes: ["search", "watch"] },
    customer: { key: "customer-secret-0123456789", retailers: ["open"], scopes: ["search", "watch"] },
  };
  const system = await deploy(t, {
    files: {
      "open.csv": "title,price\nPike Kettle,2.00\n",
      "hidden.csv": "title,brand,category,price,shipping\nPike Kettle,Zanzibar,Zanzibar,777.77,CH:::66.66 EUR\n",
    },
    frontend: { api_keys },
    store: { url: "sqlite:store.db" },
    retailers: { open: feed("open.csv"), zanzibar: feed("hidden.csv") },
  });
  const ask = async (key, method, path, more = {}) => {
    const search = { q: "pike kettle", ...more };
    const bodies = {
      searches: { searches: [search] },
      basket: { lines: [{ q: search.q }], ...more },
      watches: { search },
    };
    const body = method === "get" ? undefined : JSON.stringify(bodies[path.split("/")[2]] ?? {});
    const query = method === "get" && path.includes("search") ? `?${new URLSearchParams(search)}` : "";
    const headers = { ...bearer(key), "Content-Type": "application/json" };
    const address = `${system.url}${path.replace(/{\w+}/g, "1")}${query}`;
    const response = await fetch(address, { method: method.toUpperCase(), headers, body });
    return `${response.status} ${await response.text()}`;
  };
  const traces = /zanzibar|777\.77|66\.66|"CH"|suspect_price"|"assumed_shipping":/i;
  assert.match(await ask(api_keys.staff.key, "get", "/v1/search"), traces);
  await ask(api_keys.staff.key, "post", "/v1/watches");

  const { paths } = parse(await (await system.get("/openapi.yaml")).text());
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of ["post", "get", "patch", "delete"].filter((each) => methods[each])) {
      assert.doesNotMatch(await ask(api_keys.customer.key, method, path), traces, `${method} ${path}`);
    }
  }
  const named = (name) => ask(api_keys.customer.key, "get", "/v1/search", { retailers: name });
  assert.equal((await named("zanzibar")).replace("zanzibar", "nobody"), await named("nobody"));
  assert.match(await ask(api_keys.customer.key, "get", "/metrics"), /retailer="open"/);
});

test("links get an affiliate's parameters and wrapper, whatever the kind of retailer", async (t) => {
  const settings = { link_params: { tag: "me & co" }, link: "https://go.example/?to={url}&v=1" };
  const linkOf = async (retailer, more) => (await check(t, { ...retailer, ...settings }, more)).offers[0].url;
  const wrapped = (url) => `https://go.example/?to=${encodeURIComponent(url)}&v=1`;
  const list = { "a.csv": "title,price,url\nMug,5,https://a.example/p?id=2&tag=old&c=red#top\n" };
  assert.equal(
    await linkOf(feed("a.csv"), { files: list }),
    wrapped("https://a.example/p?id=2&c=red&tag=me%20%26%20co#top"),
  );

  const product = { "@type": "Product", name: "Mug", offers: { price: "5", priceCurrency: "EUR" } };
  const shop = await startShop(t, () => `<script type="application/ld+json">${JSON.stringify(product)}</script>`);
  assert.equal(
    await linkOf({ kind: "html", pages: [`${shop.url}/mug`] }),
    wrapped(`${shop.url}/mug?tag=me%20%26%20co`),
  );
});
