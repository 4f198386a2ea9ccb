import assert from "node:assert/strict";
import { test } from "node:test";
import { check, priced } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { times } from "../support/wait.js";

const page = (body, head = "", title = "Fig Jam") =>
  `<!doctype html><html><head><title>${title} | Shop</title>${head}</head><body>${body}</body></html>`;
const product = (body, head) => page(`<h1>Fig Jam</h1>${body}<button>Add to cart</button>`, head);
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const offer = (price, more) => ({ "@type": "Offer", price, priceCurrency: "EUR", ...more });
const marked = (name, offers, more) => ({ "@type": "Product", name, offers, ...more });
const SUGGESTION =
  '<section><h2>You may also like</h2><a href="/p/2">Plum Jam</a><span class="price">€2.10</span></section>';

const sample = (t, html, settings) =>
  check(
    t,
    { kind: "html", url: "http://127.0.0.1:9/?q={query}", currency: "EUR", ...settings },
    { files: { "page.html": html }, flags: ["--sample", "page.html"] },
  );

test("the payable price of the page's own product is read", async (t) => {
  const specification = (price, more) => ({ "@type": "UnitPriceSpecification", price, priceCurrency: "EUR", ...more });
  const pages = {
    "a graph": product(
      "",
      jsonLd({
        "@graph": [{ "@type": "WebSite" }, marked("Plum Jam", offer(2.1)), marked("Fig Jam", [offer("42.95")])],
      }),
    ),
    "an aggregate": product(
      "",
      jsonLd(marked("Fig Jam", { "@type": "AggregateOffer", lowPrice: 42.95, highPrice: 50, priceCurrency: "EUR" })),
    ),
    "list and member prices": product(
      "",
      jsonLd(
        marked("Fig Jam", {
          "@type": "Offer",
          priceSpecification: [
            specification(60, { priceType: "https://schema.org/StrikethroughPrice" }),
            specification(30, { validForMemberTier: { name: "Gold" } }),
            specification(42.95),
          ],
        }),
      ),
    ),
    microdata: page(
      '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Fig Jam</h1><p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><b itemprop="price">42,95 €</b></p></div>',
    ),
    OpenGraph: product(
      "",
      '<meta property="product:price:amount" content="42.95"><meta property="product:price:currency" content="EUR">',
    ),
    "embedded state": product(
      '<script>window.state = {"item": {"name": "Fig Jam", "price": {"value": 42.95, "currency": "EUR"}}};</script>',
    ),
    "raised cents": product('<p class="price">€42<sup>95</sup></p>'),
    "a struck-through price": product(`<p class="price"><del>€60.00</del> <span>€42.95</span></p>${SUGGESTION}`),
    "a member price and a saving": product(
      '<p class="member-price">Members: €30.00</p><p class="price">€42.95</p><p>You save: €5.00</p>',
    ),
    "markup from before a sale": product(
      '<p class="price"><s>€60.00</s><b>€42.95</b></p>',
      jsonLd(marked("Fig Jam", offer(60))),
    ),
    "a Twitter card": product(
      "",
      '<meta name="twitter:label1" content="Price"><meta name="twitter:data1" content="€42.95">',
    ),
    "cents in embedded state": product(
      '<script>window.state = {"name": "Fig Jam", "price": 4295};</script><p>€42.95</p>',
    ),
    "a marketplace's table, after its buy box":
      page(`<div id="nav-cart">Cart</div><div id="rightCol"><span class="color-price">€42.95</span><span>+ €7.10 delivery</span>
      <label>Add protection for <span class="color-price">€8.99</span></label><a href="/used">Used from <span class="color-price">€31.00</span></a></div>
      <div id="centerCol"><h1><span id="productTitle">Fig Jam</span></h1><a href="/brand">Visit the store</a><span>4.5 out of 5 stars</span><a href="#r">1,204 ratings</a>
      <div id="price"><table><tr><td>List Price:</td><td><span class="strikePriceString text-strike">€60.00</span></td></tr>
      <tr><td>With Deal:</td><td><span id="priceblock_dealprice" class="color-price">€42.95</span><span class="color-price">(€4.30 / 100 g)</span><span>FREE Shipping on orders over €25.00</span></td></tr>
      <tr id="dealprice_savings"><td>You Save:</td><td class="color-price">€17.05 (28%)</td></tr></table></div></div>`),
    "a price in pieces, repeated for screen readers": product(
      '<span class="price"><span class="offscreen">€42.95</span><span aria-hidden="true"><span>€</span><span>42<span>.</span></span><span>95</span></span></span>',
    ),
    "a range over variants": product(
      '<div class="product-price-current"><span>€ 42.95 - 55.10</span></div><div class="product-price-original"><span>€ 60.00 - 80.00</span></div>',
    ),
    "markup without the tax that is shown": product(
      '<p class="price">€42.95</p><p>€35.79 excl. VAT</p>',
      jsonLd(marked("Fig Jam", offer(35.79))),
    ),
  };
  for (const [kind, html] of Object.entries(pages))
    assert.deepEqual(priced(await sample(t, html)), ["Fig Jam 42.95"], kind);
});

test("a sold-out page with a priced suggestion is sold out, with no price", async (t) => {
  const result = await sample(t, page(`<h1>Fig Jam</h1><p>Sold out</p>${SUGGESTION}`));
  assert.deepEqual([priced(result), result.offers[0].availability], [["Fig Jam none"], "out_of_stock"]);
});

test("a challenge is blocked, and a page that needs JavaScript says so", async (t) => {
  assert.equal(
    (await sample(t, page("<p>Checking your browser before you go on.</p>", "", "Just a moment"))).status,
    "blocked",
  );
  assert.match((await sample(t, page('<div id="app"></div><script src="app.js"></script>'))).error, /JavaScript/);
});

test("XPaths override the markup", async (t) => {
  const html = page(
    '<ul><li><a href="/p/1">Fig Jam</a><i>4<sup>95</sup></i></li></ul>',
    jsonLd(marked("Fig Jam", offer(1))),
  );
  assert.deepEqual(
    priced(await sample(t, html, { items: "//li", fields: { title: "a", price: "i", url: "a/@href" } })),
    ["Fig Jam 4.95"],
  );
});

async function site(t, pages) {
  const shop = await startShop(t, ({ path }, response) =>
    path in pages ? withStatus(response, 200, pages[path], { "Content-Type": "text/html" }) : withStatus(response, 404),
  );
  const search = (settings) =>
    check(
      t,
      { kind: "html", url: `${shop.url}/search?q={query}`, currency: "EUR", ...settings },
      { flags: ["--query", "jam"] },
    );
  return { ...shop, search };
}
const results = (body, head) => page(`<h1>Search results for jam</h1>${body}`, head, "Search");

test("a list of results is read from its markup", async (t) => {
  const itemListElement = [marked("Fig Jam", offer(4)), marked("Plum Jam", offer(2))].map((item) => ({
    "@type": "ListItem",
    item,
  }));
  const shop = await site(t, { "/search": results("", jsonLd({ "@type": "ItemList", itemListElement })) });
  assert.deepEqual(priced(await shop.search()), ["Fig Jam 4.00", "Plum Jam 2.00"]);
});

test("links are followed, up to a limit, where the list has no prices", async (t) => {
  const products = times(4, (i) => [`/p/${i}`, product(`<p class="price">€${i + 1}.00</p>`)]);
  const shop = await site(t, {
    "/search": results(products.map(([path]) => `<a href="${path}">Fig Jam</a>`).join("")),
    ...Object.fromEntries(products),
  });
  const result = await shop.search({ max_links: 2 });
  assert.deepEqual([priced(result), result.truncated], [["Fig Jam 1.00", "Fig Jam 2.00"], true]);
});

test("robots.txt is obeyed unless the user says otherwise", async (t) => {
  const shop = await site(t, {
    "/robots.txt": "User-agent: *\nDisallow: /search\n",
    "/search": results("<p>Nothing found.</p>"),
  });
  assert.equal((await shop.search()).status, "blocked");
  assert.deepEqual(
    shop.calls.map((call) => call.path),
    ["/robots.txt"],
  );
  assert.equal((await shop.search({ obey_robots: false })).status, "ok");
});

test("listed pages are read like a feed, by variant", async (t) => {
  const hasVariant = [
    marked("Fig Jam 250 g", offer(4), { sku: "F-250" }),
    marked("Fig Jam 1000 g", offer(12), { sku: "F-1000" }),
  ];
  const shop = await site(t, { "/p/1": product("", jsonLd({ "@type": "ProductGroup", name: "Fig Jam", hasVariant })) });
  const pages = [
    { url: `${shop.url}/p/1`, variant: "F-1000", title: "Fig Jam 1 kg" },
    { url: `${shop.url}/p/1`, variant: "F-5" },
    `${shop.url}/p/gone`,
  ];
  const result = await check(t, { kind: "html", pages });
  assert.deepEqual([priced(result), result.rejected.length], [["Fig Jam 1 kg 12.00"], 2]);
});
