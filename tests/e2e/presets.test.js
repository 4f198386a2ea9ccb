// Each preset against a local server that answers as its service is documented to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, priced } from "../support/deployment.js";
import { startShop, withStatus } from "../support/shop.js";

const money = (value, currency = "USD") => ({ value, currency });
const credentials = { client_id: "my-client", client_secret: "my-secret-1234" };
const wooPrices = (price, price_range = null) => ({
  price,
  regular_price: "99000",
  price_range,
  currency_code: "EUR",
  currency_minor_unit: 3,
});
const packaging = (number, name, minimum, price, more) => ({
  DigiKeyProductNumber: number,
  PackageType: { Name: name },
  MinimumOrderQuantity: minimum,
  QuantityAvailableforPackageType: 9000,
  StandardPricing: [{ BreakQuantity: minimum, UnitPrice: price }],
  ...more,
});

const SERVICES = {
  woocommerce: {
    asks: (call) => call.path === "/wp-json/wc/store/v1/products" && call.parameters.search === "tin",
    found: [
      { id: 1, name: "Tin Mug &amp; Lid", is_in_stock: true, prices: wooPrices("12500") },
      {
        id: 2,
        name: "Tin Mug Set",
        is_in_stock: true,
        is_on_backorder: true,
        prices: wooPrices("20000", { min_amount: "20000", max_amount: "30000" }),
      },
    ],
    offers: ["Tin Mug & Lid 12.50", "Tin Mug Set 20.00"],
    also: ([, set]) => assert.deepEqual([set.caveats, set.availability], [["from_price"], "backorder"]),
    empty: [],
    error: [400, { code: "rest_invalid_param", message: "went wrong" }],
    throttled: [400, { code: "rate_limit_exceeded", message: "Too many" }, { "RateLimit-Retry-After": "9" }],
  },
  shopify: {
    settings: { currency: "CAD" },
    asks: (call) => call.path === "/products.json" && call.parameters.limit === "250",
    found: {
      products: [
        {
          id: 1,
          title: "Tin Mug",
          handle: "mug",
          variants: [
            { id: 11, title: "Small", price: "4.00", available: true },
            { id: 12, title: "Large", price: "5.00", available: false },
          ],
        },
      ],
    },
    offers: ["Tin Mug Small 4.00", "Tin Mug Large 5.00"],
    also: ([small, large]) =>
      assert.deepEqual([new URL(small.url).search, large.availability], ["?variant=11", "out_of_stock"]),
    empty: { products: [] },
    error: [400, { errors: "went wrong" }],
    throttled: [429, {}, { "Retry-After": "9" }],
  },
  magento: {
    asks: (call) => call.path === "/graphql" && JSON.parse(call.body).variables.search === "tin mug",
    found: {
      data: {
        products: {
          total_count: 1,
          items: [
            {
              name: "Tin Mug",
              sku: "M",
              url_key: "mug",
              url_suffix: ".html",
              stock_status: "IN_STOCK",
              price_range: { minimum_price: { final_price: money(12.5) }, maximum_price: { final_price: money(14) } },
              price_tiers: [{ quantity: 10, final_price: money(11) }],
            },
          ],
        },
      },
    },
    offers: ["Tin Mug 12.50"],
    also: ([mug]) =>
      assert.deepEqual(
        [new URL(mug.url).pathname, mug.caveats, mug.price_breaks[0].quantity],
        ["/mug.html", ["from_price"], 10],
      ),
    empty: { data: { products: { total_count: 0, items: [] } } },
    error: [200, { errors: [{ message: "went wrong" }], data: { products: null } }],
    throttled: [429, {}],
  },
  ebay: {
    settings: { ...credentials, marketplace: "EBAY_DE", postal_code: "10115" },
    asks: ({ parameters, headers }) =>
      parameters.q === "tin mug" &&
      headers.authorization === "Bearer token-1234" &&
      headers["x-ebay-c-enduserctx"].endsWith("country%3DDE%2Czip%3D10115"),
    found: {
      total: 2,
      itemSummaries: [
        {
          itemId: "1",
          title: "Tin Mug",
          price: money("12.50"),
          conditionId: "1000",
          shippingOptions: [{ shippingCost: money("3.00") }],
        },
        {
          itemId: "2",
          title: "Old Tin Mug",
          price: money("2.00"),
          conditionId: "7000",
          shippingOptions: [{ shippingCostType: "CALCULATED" }],
        },
      ],
    },
    offers: ["Tin Mug 12.50", "Old Tin Mug 2.00"],
    also: (offers) =>
      assert.deepEqual(
        offers.map((offer) => [offer.condition, offer.shipping?.amount]),
        [
          ["new", "3.00"],
          ["unknown", undefined],
        ],
      ),
    empty: { total: 0 },
    error: [400, { errors: [{ errorId: 12001, message: "went wrong" }] }],
    throttled: [429, { errors: [{ errorId: 2001, message: "Too many" }] }],
  },
  bestbuy: {
    settings: { api_key: "my-secret-1234" },
    asks: (call) => call.path === "/v1/products(search=tin&search=mug)" && call.parameters.apiKey === "my-secret-1234",
    found: {
      total: 1,
      products: [
        {
          sku: 6,
          name: "Tin Mug",
          upc: "036000291452",
          salePrice: 12.5,
          regularPrice: 15,
          onlineAvailability: true,
          shippingCost: "",
        },
      ],
    },
    offers: ["Tin Mug 12.50"],
    also: ([mug]) => assert.deepEqual([mug.gtin, mug.shipping, mug.availability], ["036000291452", null, "in_stock"]),
    empty: { total: 0, products: [] },
    error: [400, { error: { code: 400, message: "went wrong at apiKey=my-secret-1234" } }],
    throttled: [429, {}],
  },
  mouser: {
    settings: { api_key: "my-secret-1234" },
    asks: (call) => JSON.parse(call.body).SearchByKeywordRequest.keyword === "tin mug",
    found: {
      Errors: [],
      SearchResults: {
        NumberOfResult: 1,
        Parts: [
          {
            MouserPartNumber: "9-TM1",
            ManufacturerPartNumber: "TM1",
            Description: "Tin Mug",
            AvailabilityInStock: "4200",
            Min: "10",
            Mult: "5",
            PriceBreaks: [
              { Quantity: 10, Price: "1,215 €", Currency: "EUR" },
              { Quantity: 100, Price: "0,98 €", Currency: "EUR" },
            ],
          },
        ],
      },
    },
    offers: ["TM1 Tin Mug 1.215"],
    also: ([part]) => assert.deepEqual([part.min_order, part.order_multiple, part.stock], [10, 5, 4200]),
    empty: { Errors: [], SearchResults: { NumberOfResult: 0, Parts: [] } },
    error: [200, { Errors: [{ Code: "Invalid", Message: "went wrong" }], SearchResults: null }],
    throttled: [403, { Errors: [{ Code: "TooManyRequests" }] }],
  },
  digikey: {
    settings: credentials,
    asks: (call) => JSON.parse(call.body).Keywords === "tin mug" && call.headers["x-digikey-client-id"] === "my-client",
    found: {
      ProductsCount: 1,
      ExactMatches: [],
      SearchLocaleUsed: { Currency: "USD" },
      Products: [
        {
          ManufacturerProductNumber: "TM1",
          Description: { ProductDescription: "Tin Mug" },
          UnitPrice: 0.42,
          ProductVariations: [
            packaging("CT", "Cut Tape (CT)", 1, 0.42),
            packaging("TR", "Tape & Reel (TR)", 3000, 0.0871),
            packaging("R1", "Digi-Reel®", 1, 0.4),
            packaging("R2", "Digi-Reel®", 1, 0.41, { DigiReelFee: 7 }),
          ],
        },
      ],
    },
    offers: ["TM1 Tin Mug 0.42", "TM1 Tin Mug 0.0871", "TM1 Tin Mug 0.41"],
    also: ([, reel, rereeled]) => assert.deepEqual([reel.order_multiple, rereeled.order_fee.amount], [3000, "7.00"]),
    empty: { ProductsCount: 0, Products: [], ExactMatches: [] },
    error: [400, { title: "Bad Request", detail: "went wrong" }],
    throttled: [429, { ErrorMessage: "Too many" }, { "Retry-After": "9" }],
  },
};

for (const [preset, service] of Object.entries(SERVICES)) {
  test(preset, async (t) => {
    let reply;
    const shop = await startShop(t, (call, response) =>
      call.path.endsWith("/token") ? { access_token: "token-1234", expires_in: 600 } : withStatus(response, ...reply),
    );
    const ask = (...next) => {
      reply = next;
      return check(t, { preset, url: shop.url, ...service.settings }, { flags: ["--query", "tin mug"] });
    };

    const found = await ask(200, service.found);
    assert.deepEqual(priced(found), service.offers, found.printed);
    assert.ok(service.asks(shop.calls.at(-1)), JSON.stringify(shop.calls.at(-1)));
    service.also(found.offers);

    const empty = await ask(200, service.empty);
    assert.deepEqual([empty.status, empty.offers], ["ok", []], empty.printed);

    const failed = await ask(...service.error);
    assert.equal(failed.status, "error");
    assert.match(failed.error, /went wrong/);
    assert.doesNotMatch(failed.printed, /my-secret/);

    assert.equal((await ask(...service.throttled)).status, "rate_limited");
  });
}
