// Searches whose winner turns on how a service really behaves. Each local shop follows that service's rule.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, deploy, priced } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";
import { times } from "../support/wait.js";

const credentials = { client_id: "my-client", client_secret: "my-secret-1234" };
const withToken = (answer) => (call, response) =>
  call.path.endsWith("/token") ? { access_token: "token-1234", expires_in: 600 } : answer(call, response);
const preset = (name, shop, more) => ({ preset: name, url: shop.url, rate_limit: [], ...more });
const winner = ({ best }) => (best ? `${best.id} ${best.total.amount}` : "none");

test("WooCommerce", async (t) => {
  const product = (id, name, price, more) => ({
    id,
    name,
    is_in_stock: true,
    is_purchasable: true,
    prices: { price, currency_code: "EUR", currency_minor_unit: 2 },
    add_to_cart: { minimum: 1, maximum: 9999, multiple_of: 1 },
    ...more,
  });
  const products = [
    ...times(250, (i) => product(1000 + i, `Harrow Watering Spike ${i}`, "300")),
    product(1, "Pell Copper Watering Can", "2400"),
    product(2, "Pell Copper Watering Can", "2100", { add_to_cart: { minimum: 1, maximum: 3, multiple_of: 1 } }),
    product(3, "Pell Copper Watering Can", "1900", { is_purchasable: false }),
    product(4, "Sprayer NX4200", "5000"),
  ];
  const shop = await startShop(t, ({ parameters: { search, page, per_page } }) =>
    products
      .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
      .slice((page - 1) * per_page, page * per_page),
  );
  const system = await deploy(t, { retailers: { woo: preset("woocommerce", shop) } });

  await t.test("finds words in any order, also when the longest is common, but not what cannot be bought", async () => {
    const result = await system.search({ q: "watering can copper pell" });
    assert.deepEqual([winner(result), result.retailers[0].truncated ?? false], ["2 21.00", false]);
  });
  await t.test("is asked once where one word is enough", async () => {
    const before = shop.calls.length;
    assert.equal(winner(await system.search({ q: "nx4200 sprayer" })), "4 50.00");
    assert.equal(shop.calls.length, before + 1);
  });
  await t.test("sells no more than its cart takes", async () => {
    assert.equal(winner(await system.search({ q: "pell watering can", quantity: 3 })), "2 63.00");
    assert.equal(winner(await system.search({ q: "pell watering can", quantity: 4 })), "1 96.00");
  });
});

test("a barcode reaches each shop in the length that it stored", async (t) => {
  const shop = await startShop(t, ({ path, q }) => ({
    items: q === path.slice(1) ? [{ title: "Garden Twine", gtin: q, price: 3 }] : [],
  }));
  const system = await deploy(t, {
    retailers: { upc: shop.retailer({}, "/725272730706"), ean: shop.retailer({}, "/0725272730706") },
  });
  for (const search of [{ q: "7 25272 73070 6" }, { q: "0725272730706" }, { gtin: "00725272730706" }]) {
    const { offers } = await system.search(search);
    assert.deepEqual(offers.map(({ retailer }) => retailer).sort(), ["ean", "upc"], JSON.stringify(search));
  }
});

test("eBay is told the condition and country, and other shops keep one reply for every buyer", async (t) => {
  const listings = [
    { itemId: "home", value: "80.00", conditionId: "1000", to: ["DE"] },
    { itemId: "abroad", value: "90.00", conditionId: "1000", to: ["DE", "FR"] },
    { itemId: "open-box", value: "70.00", conditionId: "1500", to: ["DE", "FR"] },
    { itemId: "renewed", value: "75.00", conditionId: "2020", to: ["DE"] },
  ];
  const ebay = await startShop(
    t,
    withToken(({ parameters: { filter } }) => {
      assert.notEqual(filter, "");
      const conditions = filter?.match(/conditionIds:\{(.*?)\}/)?.[1].split("|");
      const country = filter?.match(/deliveryCountry:(\w+)/)?.[1];
      const itemSummaries = listings
        .filter(
          ({ conditionId, to }) => (conditions?.includes(conditionId) ?? true) && (!country || to.includes(country)),
        )
        .map(({ value, ...item }) => ({ ...item, title: "Lark Q5 Headphones", price: { value, currency: "EUR" } }));
      return { total: itemSummaries.length, itemSummaries };
    }),
  );
  const plain = await startShop(t, () => ({ items: [] }));
  const system = await deploy(t, {
    retailers: {
      ebay: preset("ebay", ebay, { ...credentials, marketplace: "EBAY_DE", postal_code: "10115" }),
      plain: plain.retailer({ cache_s: 600 }),
    },
  });
  const search = (more) => system.search({ q: "lark q5", ...more });
  const location = () => decodeURIComponent(ebay.calls.at(-1).headers["x-ebay-c-enduserctx"]);

  assert.equal(winner(await search({ country: "DE" })), "home 80.00");
  assert.equal(location(), "contextualLocation=country=DE,zip=10115");
  assert.equal(winner(await search({ country: "FR" })), "abroad 90.00");
  assert.equal(location(), "contextualLocation=country=FR");
  assert.equal(winner(await search({ condition: "refurbished" })), "renewed 75.00");
  assert.equal(winner(await search({ condition: "used" })), "open-box 70.00");
  assert.equal((await search({ condition: "any" })).offers.length, 4);
  assert.equal(plain.calls.length, 1);
});

test("Magento's tiers get the tax of the shown price, and count only where they lower it", async (t) => {
  const money = (value) => ({ value, currency: "EUR" });
  const tier = (quantity, value, amount_off) => ({ quantity, final_price: money(value), discount: { amount_off } });
  const item = (name, regular, final, price_tiers) => ({
    name,
    price_range: { minimum_price: { regular_price: money(regular), final_price: money(final) } },
    price_tiers,
  });
  const items = [
    item("Entered Net", 59.5, 59.5, [tier(3, 45, 5), tier(6, 40, 10), tier(9, 55, 0)]),
    item("On Special", 50, 42, [tier(3, 45, 5), tier(6, 40, 10), tier(9, 41, 9)]),
  ];
  const shop = await startShop(t, () => ({ data: { products: { total_count: 2, items } } }));
  const { offers } = await check(t, preset("magento", shop), { flags: ["--query", "lamp"] });
  assert.match(JSON.parse(shop.calls[0].body).query, /regular_price.*amount_off/);
  assert.deepEqual(
    offers.map(({ price_breaks }) => price_breaks.map(({ quantity, price }) => `${quantity} ${price.amount}`)),
    [["3 53.55", "6 47.60"], ["6 40.00"]],
  );
});

test("Best Buy", async (t) => {
  const product = { sku: 5, name: "Lark Q5", upc: "725272730706", salePrice: 60, freeShipping: true, quantityLimit: 3 };
  let refusal;
  const shop = await startShop(t, ({ path, parameters: { show } }, response) => {
    if (refusal) return withStatus(response, 403, { errorCode: "403", errorMessage: refusal });
    const shown = Object.fromEntries(Object.entries(product).filter(([name]) => show.split(",").includes(name)));
    const products = path.endsWith(`(upc=${product.upc})`) ? [shown] : [];
    return { total: products.length, products };
  });
  const retailer = preset("bestbuy", shop, { api_key: "my-secret-1234" });

  await t.test("knows a barcode by 12 digits, and limits an order", async (t) => {
    const system = await deploy(t, { retailers: { a: retailer } });
    assert.equal(winner(await system.search({ gtin: "00725272730706", quantity: 3 })), "5 180.00");
    assert.equal(winner(await system.search({ gtin: "0725272730706", quantity: 4 })), "none");
  });
  await t.test("answers 403 both to a spent quota and to a bad key", async (t) => {
    const statusAfter = async (message) => (
      (refusal = message),
      (await check(t, retailer, { flags: ["--query", "q5"] })).status
    );
    assert.equal(await statusAfter("The key is over its daily allowance."), "rate_limited");
    assert.equal(await statusAfter("We were unable to locate your API Key."), "error");
  });
});

test("DigiKey sells whole boxes, and its marketplace ships on other terms", async (t) => {
  const variation = (DigiKeyProductNumber, price, more) => ({
    DigiKeyProductNumber,
    MinimumOrderQuantity: 1,
    QuantityAvailableforPackageType: 90_000,
    StandardPricing: [{ BreakQuantity: 1, UnitPrice: price }],
    ...more,
  });
  const box = { MinimumOrderQuantity: 4000, StandardPackage: 2000 };
  const ProductVariations = [
    variation("named", 0.02, { ...box, PackageType: { Name: "Tape & Box (TB)" } }),
    variation("RX10TB-ND", 0.03, box),
    variation("cut", 0.05, { StandardPackage: 2000, PackageType: { Name: "Cut Tape (CT)" } }),
    variation("market", 0.04, { MarketPlace: true, Supplier: { Name: "Ohm Traders" } }),
  ];
  const shop = await startShop(
    t,
    withToken(() => ({
      ProductsCount: 1,
      SearchLocaleUsed: { Currency: "EUR" },
      Products: [{ ManufacturerProductNumber: "RX10", ProductVariations }],
    })),
  );
  const retailer = preset("digikey", shop, {
    ...credentials,
    currency: "EUR",
    shipping: "18",
    free_shipping_from: "50",
  });
  assert.equal(priced(await check(t, retailer, { flags: ["--query", "RX10"] })).length, 4);
  const system = await deploy(t, { retailers: { a: retailer } });
  const { offers } = await system.search({ mpn: "RX10", quantity: 4500 });
  assert.deepEqual(offers.map((offer) => `${offer.id} ${offer.order_quantity} ${offer.shipping?.amount}`).sort(), [
    "RX10TB-ND 6000 0.00",
    "cut 4500 0.00",
    "market 4500 undefined",
    "named 6000 0.00",
  ]);
});

test("a page that does not ship to one country still ships to the others", async (t) => {
  const region = (addressCountry, more) => ({ doesNotShip: true, shippingDestination: { addressCountry, ...more } });
  const offers = {
    price: "30.00",
    priceCurrency: "EUR",
    shippingDetails: [region("CH"), region("ES", { addressRegion: "CN" })],
  };
  const shop = await startShop(
    t,
    () =>
      `<h1>Kettle</h1><script type="application/ld+json">${JSON.stringify({ "@type": "Product", name: "Kettle", offers })}</script>`,
  );
  const system = await deploy(t, { retailers: { a: { kind: "html", pages: [shop.url], obey_robots: false } } });
  assert.equal((await system.search({ q: "kettle", country: "CH" })).others[0].reason, "not_delivered");
  for (const more of [{ country: "ES" }, { country: "FR" }, {}]) {
    const result = await system.search({ q: "kettle", ...more });
    assert.deepEqual([result.best.total.amount, result.country ?? undefined], ["30.00", more.country]);
  }
});
