// `pricebuster add`, followed by a search, for each kind of shop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { configure } from "../support/deployment.js";
import { echo, startShop } from "../support/shop.js";
import * as fronts from "../support/storefronts.js";
import { times, until } from "../support/wait.js";

const { add, featured, page, PRODUCTS, startSite } = fronts;

const KINDS = {
  woocommerce: {
    routes: {
      "/": page(featured(), '<link rel="https://api.w.org/" href="/wp-json/">'),
      "/wp-json/wc/store/v1/products": fronts.storeApi,
    },
    setting: /preset = "woocommerce"/,
    currency: "GBP",
    requests: 3,
  },
  shopify: {
    routes: {
      "/": page("<h1>Welcome</h1>", '<script>Shopify = {}; Shopify.currency = {"active":"CAD","rate":"1.0"};</script>'),
      "/products.json": fronts.shopifyList,
    },
    setting: /preset = "shopify"/,
    currency: "CAD",
    requests: 3,
  },
  magento: {
    routes: { "/": page(featured(), '<script type="text/x-magento-init">{}</script>'), "/graphql": fronts.magentoApi },
    setting: /preset = "magento"/,
    currency: "CHF",
    requests: 4,
  },
  form: {
    routes: { "/": page(fronts.searchForm() + featured()), "/find": ({ q }) => fronts.results(q) },
    setting: /url = ".*\/find\?q={query}"/,
    requests: 6,
  },
  scripted: { routes: fronts.scriptedShop(), setting: /render = true/, requests: 12 },
  product: {
    routes: { "/item/3": fronts.productPage(PRODUCTS[2]) },
    path: "/item/3",
    setting: /pages = /,
    requests: 6,
  },
  feed: { routes: { "/list.csv": fronts.priceList() }, path: "/list.csv", setting: /kind = "feed"/, requests: 2 },
};

async function addKind(t, system, name) {
  const { routes, path = "/", setting, requests } = KINDS[name];
  const shop = await startSite(t, routes);
  const added = await add(t, shop.url + path, { folder: system.folder, flags: ["--name", name] });
  assert.equal(added.status, 0, added.printed);
  assert.match(added.stdout, /Kettle +\d\d\.\d\d [A-Z]{3}/);
  assert.match(added.text.slice(added.text.lastIndexOf("[retailers.")), setting);
  // Once it is added, the service asks it too.
  if (!system.sections.retailers)
    assert.ok(shop.calls.length <= requests, `${name}: ${shop.calls.map((call) => call.path)}`);
}

async function assertPriced(system, name) {
  await until(async () => (await system.retailers())[name]?.state === "ready");
  const { best } = await system.search({ q: "travel kettle", retailers: name });
  assert.deepEqual(best?.price, { amount: "17.25", currency: KINDS[name].currency ?? "EUR" }, name);
}

// With rates of its own, the file does not get the bank's, which the service would fetch.
const search = { extra_rates: { GBP: "0.8", CAD: "1.5", CHF: "0.9" } };

test("each kind of shop gives its price with no edit by hand", async (t) => {
  const system = await configure(t, { search });
  for (const name of Object.keys(KINDS)) await addKind(t, system, name);
  system.launch("up");
  for (const name of Object.keys(KINDS)) await assertPriced(system, name);
});

test("shops are added to a running service while searches go on without one failure", async (t) => {
  const steady = await startShop(t, echo);
  const system = await configure(t, { search, retailers: { steady: steady.retailer() } });
  system.launch("up");
  await system.ready();

  let searches = 0;
  let adding = true;
  const failures = [];
  const clients = times(4, async (client) => {
    while (adding) {
      // One client asks every retailer that there is by then.
      const asked = { q: `kettle ${++searches}`, ...(client === 0 ? {} : { retailers: "steady" }) };
      const result = await system.search(asked).catch((error) => ({ retailers: [{ status: error.message }] }));
      failures.push(...result.retailers.filter(({ status }) => status !== "ok"));
      await sleep(client === 0 ? 500 : 10);
    }
  });
  try {
    for (const name of Object.keys(KINDS)) {
      const before = searches;
      await addKind(t, system, name);
      await assertPriced(system, name);
      assert.ok(searches > before);
    }
  } finally {
    adding = false;
    await Promise.all(clients);
  }
  t.diagnostic(`${searches} searches`);
  assert.deepEqual(failures, []);
});
