// How `pricebuster add` finds its way from what people paste.
import assert from "node:assert/strict";
import { test } from "node:test";
import { withStatus } from "../support/shop.js";
import * as fronts from "../support/storefronts.js";
import { freePort } from "../support/system.js";

const { add, cards, featured, found, page, PRODUCTS, productPage, results, searchForm, startSite } = fronts;

const find = ({ q }) => results(q);
const plain = { "/": page(searchForm() + featured()), "/find": find };
const paths = (shop) => shop.calls.map((call) => call.path);

/** Adds a site with these routes by one of its paths, and expects the product that its front page does not show. */
function adds(what, routes, { path = "/", price = "17.25 EUR", setting, flags } = {}) {
  test(what, async (t) => {
    const added = await add(t, (await startSite(t, routes)).url + path, { flags });
    assert.equal(await added.priceOf(), price, added.printed);
    if (setting) assert.match(added.text, setting);
  });
}

adds("a SearchAction", {
  "/": page(
    featured(),
    fronts.jsonLd({
      "@graph": [{ potentialAction: { "@type": "SearchAction", target: { urlTemplate: "/find?q={words}" } } }],
    }),
  ),
  "/find": find,
});

adds("an OpenSearch description", {
  "/": page(featured(), '<link rel="search" type="application/opensearchdescription+xml" href="/os.xml">'),
  "/os.xml": `<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
    <Url type="application/rss+xml" template="/rss?q={searchTerms}"/>
    <Url type="text/html" template="/find?q={searchTerms}&amp;n={count?}"/></OpenSearchDescription>`,
  "/find": find,
});

test("a form with hidden fields and POST is told from the page's other forms", async (t) => {
  const shop = await startSite(t, {
    "/": page(`<form method="post" action="/news"><input name="address"><button>Join</button></form>
      <form action="/enter"><input name="user"><input type="password" name="p"></form>
      <form method="post" action="/index.php?do=1"><input type="hidden" name="route" value="a&b {x}">
        <input type="hidden" name="csrf_token" value="once"><input name="begriff" placeholder="Suchen">
        <select name="in"><option value="0">All<option value="7" selected>Pots</select></form>${featured()}`),
    "/index.php": ({ body }) => {
      const form = new URLSearchParams(body);
      return form.get("route") === "a&b {x}" && form.get("in") === "0" ? results(form.get("begriff")) : page("");
    },
  });
  const added = await add(t, shop.url);
  assert.equal(await added.priceOf(), "17.25 EUR");
  assert.doesNotMatch(added.text, /csrf/);
  assert.ok(!paths(shop).includes("/news") && !paths(shop).includes("/enter"));
});

adds("a category's page", { ...plain, "/c/pots": page(cards(PRODUCTS.slice(0, 2))) }, { path: "/c/pots?utm_source=x" });
adds(
  "a product's page, where the shop has a search",
  { ...plain, "/item/1": productPage(PRODUCTS[0], searchForm()) },
  { path: "/item/1" },
);
adds(
  "a product's page, where the search ignores its query",
  { "/find": page(featured()), "/item/3": productPage(PRODUCTS[2], searchForm()) },
  { path: "/item/3", setting: /pages = / },
);
adds("a page of results", { "/find": find }, { path: "/find?q=glass+teapot&page=2", setting: /q={query}&page=1"/ });
adds(
  "results with the query in their path",
  { "/search/teapot": results("teapot"), "/search/Travel%20Kettle": results("travel") },
  { path: "/search/teapot" },
);
adds(
  "an address with {query}",
  { "/": page(featured()), "/x": ({ parameters }) => results(parameters.w) },
  { path: "/x?w={query}" },
);
adds(
  "a product's page without markup",
  {
    "/ad/17.html": page("<h2 class='title'>Travel Kettle</h2><span class='price'>€17.25</span>").replace(
      "Pike and Co",
      "Travel Kettle",
    ),
  },
  { path: "/ad/17.html", setting: /pages = / },
);
adds(
  "a product's page, whose search box has no form",
  {
    "/find": find,
    "/item/1": productPage(
      PRODUCTS[0],
      `<input name="search"><script>onkeyup = (e) => location = "/find?q=" + e.target.value</script>`,
    ),
  },
  { path: "/item/1", setting: /q={query}"\ncurrency/ },
);
adds("Shopify, whose currency is only in the prices shown", {
  "/": page(featured()),
  "/products.json": fronts.shopifyList,
});
adds("a list without any search", { "/all": page(cards(PRODUCTS)) }, { path: "/all" });
adds("a front page that shows no product", {
  "/": page(`${searchForm()}<a href="/about">About us</a><a href="/catalog">Our range</a>`),
  "/catalog": page(cards(PRODUCTS)),
  "/find": ({ q }) => results(q.length < 4 ? "none" : q),
});
adds("results without prices", {
  "/": page(searchForm() + featured()),
  "/find": ({ q }) =>
    page(
      `<h1>Search</h1>${found(q)
        .map(({ id, title }) => `<p><a href="/item/${id}">${title}</a>`)
        .join("")}`,
    ),
  ...Object.fromEntries(PRODUCTS.map((each) => [`/item/${each.id}`, productPage(each)])),
});
adds(
  "a search box that only a script knows",
  fronts.scriptedShop(`<input type="search" onkeydown="if (event.key == 'Enter') location = '/find?q=' + this.value">`),
  { setting: /render = true/ },
);
adds(
  "a plain page whose results are built by a script",
  { ...fronts.scriptedShop(), "/": plain["/"] },
  { setting: /render = true/ },
);

const woo = { price: "17.25 GBP", setting: /woocommerce/ };
adds(
  "WooCommerce in a folder",
  {
    "/store/product/x/": page("<h1>X</h1>", '<link rel="stylesheet" href="/store/wp-content/a.css">'),
    "/store/wp-json/wc/store/v1/products": fronts.storeApi,
  },
  { ...woo, path: "/store/product/x/" },
);
adds(
  "WooCommerce that its pages do not give away",
  { "/store/": page("<h1>Hello</h1>"), "/store/wp-json/wc/store/v1/products": fronts.storeApi },
  { ...woo, path: "/store/" },
);
adds(
  "WooCommerce without pretty addresses",
  {
    "/": (call) =>
      call.parameters.rest_route
        ? fronts.storeApi(call)
        : page("", '<link rel="https://api.w.org/" href="/index.php?rest_route=/">'),
  },
  woo,
);
adds(
  "the address of an API",
  { "/wp-json/wc/store/v1/products": (call) => fronts.storeApi({ parameters: { search: "", ...call.parameters } }) },
  { ...woo, path: "/wp-json/wc/store/v1/products" },
);
adds("a shop that has switched its API off", {
  ...plain,
  "/": page(`<div class="woocommerce">${searchForm()}${featured()}</div>`),
});
adds(
  "Shopify, whose currency is in its cart",
  { "/products.json": fronts.shopifyList, "/cart.js": { currency: "NZD" } },
  { price: "17.25 NZD" },
);
adds("Shopify, whose currency is on a product's page", {
  "/products.json": fronts.shopifyList,
  "/products/p1": productPage(PRODUCTS[0]),
});
adds(
  "a feed that is served as a page",
  { "/export.php": (call, response) => withStatus(response, 200, fronts.priceList(), { "Content-Type": "text/html" }) },
  { path: "/export.php" },
);

const pricedAs = (price, head, lang) => ({
  "/": page(searchForm() + featured(price), head, lang),
  "/find": ({ q }) => results(q, price),
});
const dollars = (amount) => `$${amount}`;
const crowns = (amount) => `${amount.replace(".", ",")} kr`;
adds("$ with a currency in the markup", pricedAs(dollars, '<meta property="og:price:currency" content="AUD">'), {
  price: "17.25 AUD",
});
adds("$ with a country in the language", pricedAs(dollars, "", "en-CA"), { price: "17.25 CAD" });
adds("$ with --currency", pricedAs(dollars), { price: "17.25 NZD", flags: ["--currency", "nzd"] });
adds("kr in Danish", pricedAs(crowns, "", "da"), { price: "17.25 DKK" });
adds("€ on a page in American English", pricedAs(undefined, "", "en-US"), { setting: /currency = "EUR"/ });

test("kr without a clue is not guessed", async (t) => {
  const added = await add(t, (await startSite(t, pricedAs(crowns))).url);
  assert.deepEqual([added.status, added.text], [1, null]);
  assert.match(added.stderr, /--currency/);
});

test("an address without a scheme that redirects is added as where it leads", async (t) => {
  const shop = await startSite(t, plain);
  const old = await startSite(t, { "/": fronts.redirectTo(`${shop.url}/`) });
  const added = await add(t, ` <${old.url.replace("http://", "")}> `);
  assert.equal(await added.priceOf(), "17.25 EUR");
  assert.ok(added.text.includes(`${shop.url}/find`));
});

test("robots.txt is obeyed, and a failure says what was tried", async (t) => {
  const shop = await startSite(t, { ...plain, "/robots.txt": "User-agent: *\nDisallow: /find\nDisallow: /wp-json" });
  const added = await add(t, shop.url);
  assert.deepEqual([added.status, added.text], [1, null]);
  assert.match(added.stderr, /WooCommerce.*robots.txt.*\n.*Shopify.*404\n.*Magento.*404\n.*search form.*robots.txt/);
  assert.deepEqual(paths(shop), ["/robots.txt", "/", "/products.json", "/graphql"]);

  const closed = await startSite(t, { ...plain, "/robots.txt": "User-agent: *\nDisallow: /" });
  assert.match((await add(t, closed.url)).stderr, /robots.txt/);
  assert.deepEqual(paths(closed), ["/robots.txt"]);
});

test("a shop that throttles or challenges is asked no further", async (t) => {
  for (const [status, body, reason] of [
    [429, "", /slow down/],
    [403, "<html><title>Just a moment</title><p>Checking your browser", /challenge/],
  ]) {
    const shop = await startSite(t, { "/": (call, response) => withStatus(response, status, body) });
    assert.match((await add(t, shop.url)).stderr, reason);
    assert.equal(shop.calls.length, 2);
  }
});

test("what is no shop is not added", async (t) => {
  const other = await startSite(t, plain);
  const blog = await startSite(t, {
    "/": page(`${searchForm(`${other.url}/find`)}${searchForm()}<h1>Notes</h1><p>Buy me a coffee for €3.00</p>`),
    "/find": page("<h1>Search</h1><p>Nothing found"),
    "/list.csv": page("<h1>Please log in</h1>"),
  });
  for (const [address, reason] of [
    [blog.url, /--query/],
    [`${blog.url}/list.csv`, /web page/],
    [`${blog.url}/gone.xml`, /HTTP 404/],
    [`http://127.0.0.1:${await freePort()}`, /connect/i],
  ]) {
    const added = await add(t, address);
    assert.deepEqual([added.status, added.text], [1, null], added.printed);
    assert.match(added.stderr, reason);
  }
  assert.deepEqual(other.calls, []);
});

test("without Chromium, a shop that needs it says what to install", async (t) => {
  const shop = await startSite(t, fronts.scriptedShop());
  const added = await add(t, shop.url, { env: { PRICEBUSTER_CHROMIUM: "/nonexistent" } });
  assert.deepEqual([added.status, added.text], [1, null]);
  assert.match(added.stderr, /apt install chromium/);
});
