import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { check, feed, priced } from "../support/deployment.js";
import { workbook, zipped } from "../support/office.js";

const read = (t, content, settings, name = "list") => check(t, feed(name, settings), { files: { [name]: content } });
const TWO = ["Pike Kettle 1299.50", "Tin Mug 4.00"];
const CSV = "title,price\nPike Kettle,1299.50\nTin Mug,4.00\n";

test("a list gives the same offers however it was saved", async (t) => {
  const items = [
    { title: "Pike Kettle", price: 1299.5 },
    { title: "Tin Mug", price: "4.00" },
  ];
  const savings = {
    "semicolons and decimal commas": "title;price\nPike Kettle;1.299,50\nTin Mug;4,00\n",
    tabs: CSV.replaceAll(",", "\t"),
    pipes: CSV.replaceAll(",", "|"),
    "a byte-order mark and CRLF": `\ufeff${CSV.replaceAll("\n", "\r\n")}`,
    "bare CR": CSV.replaceAll("\n", "\r"),
    "Excel's separator line": `sep=;\n${CSV.replaceAll(",", ";")}`,
    "case and spaces": ' PRODUCT NAME , Unit Price \n Pike  Kettle ,"€1,299.50"\nTin Mug , 4 \n',
    "a title and empty rows": "Prices for spring,\n,\n\ntitle,price\n\nPike Kettle,1299.50\n,\nTin Mug,4.00\n,\n",
    "a line break in a cell": 'title,price\n"Pike\nKettle",1299.50\nTin Mug,4.00',
    JSON: JSON.stringify(items),
    "JSON under a key": JSON.stringify({ count: 2, products: items }),
    "JSON Lines": items.map((item) => JSON.stringify(item)).join("\n"),
    XML: "<shop><product><name>Pike Kettle</name><price>1299.50</price></product><product name='Tin Mug' price='4'/></shop>",
    gzip: gzipSync(CSV),
    zip: zipped(t, { "list.csv": CSV }),
  };
  for (const [how, content] of Object.entries(savings)) {
    const result = await read(t, content);
    assert.deepEqual([priced(result), result.rejected], [TWO, []], `${how}: ${result.error}`);
  }
});

test("a stock may be grouped in thousands, with any kind of space", async (t) => {
  const rows = ["1200", "1.200", "1 200", "1\u00a0200", "1\u202f200 Stück"].map((stock, i) => `Mug ${i};4,00;${stock}`);
  const { offers } = await read(t, `title;price;stock\n${rows.join("\n")}\n`);
  assert.deepEqual(
    offers.map(({ stock }) => stock),
    [1200, 1200, 1200, 1200, 1200],
  );
});

test("xlsx: shared and inline strings, formulas, gaps, and a chosen sheet", async (t) => {
  const book = workbook(t, {
    strings: [
      "<t>Name</t>",
      "<t>Price</t>",
      "<r><t xml:space='preserve'>Pike </t></r><r><t>Kettle</t></r>",
      "<t>EAN</t>",
    ],
    sheets: {
      Notes: '<row r="1"><c r="A1" t="inlineStr"><is><t>Read me</t></is></c></row>',
      Prices: `<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" t="s"><v>3</v></c><c r="D2" t="s"><v>1</v></c></row>
        <row r="3"><c r="A3" t="s"><v>2</v></c><c r="B3"><v>4006381333931</v></c><c r="D3"><f>1000+299.5</f><v>1299.5</v></c></row>
        <row r="5"><c r="A5" t="inlineStr"><is><t>Tin Mug</t></is></c><c r="D5"><v>3.9999999999999996</v></c></row>`,
    },
  });
  const result = await read(t, book, { sheet: "prices", locale: "de-DE" }, "list.xlsx");
  assert.deepEqual([priced(result), result.offers[0].gtin], [TWO, "4006381333931"]);
  assert.match((await read(t, book, { sheet: "Stock" })).error, /Notes.*Prices/);
});

test("Google Merchant, as RSS, Atom and TSV", async (t) => {
  const namespace = 'xmlns:g="http://base.google.com/ns/1.0"';
  const rate = (country, price) =>
    `<g:shipping><g:country>${country}</g:country><g:price>${price}</g:price></g:shipping>`;
  const fields = `<g:id>7</g:id><title>Tin Mug</title>${rate("DE", "3.00 CHF")}${rate("AT", "6.00 CHF")}<g:price>4.00 CHF</g:price><g:availability>in_stock</g:availability>`;
  const link = "https://shop.example/7";
  for (const content of [
    `<rss ${namespace}><channel><title>Shop</title><item>${fields}<link>${link}</link></item></channel></rss>`,
    `<feed xmlns="http://www.w3.org/2005/Atom" ${namespace}><entry>${fields}<link href="${link}"/></entry></feed>`,
    `id\ttitle\tlink\tprice\tavailability\tshipping\n7\tTin Mug\t${link}\t4.00 CHF\tin stock\tDE:::3.00 CHF,AT::Post:6.00 CHF\n`,
    `id\ttitle\tlink\tprice\tavailability\tshipping(country:price)\n7\tTin Mug\t${link}\t4.00 CHF\tin stock\tDE:3.00 CHF,AT:6.00 CHF\n`,
  ]) {
    const [offer] = (await read(t, content)).offers;
    assert.deepEqual(
      [offer.id, offer.url, offer.price, offer.availability],
      ["7", link, { amount: "4.00", currency: "CHF" }, "in_stock"],
    );
    assert.deepEqual(
      offer.shipping_rates.map((each) => `${each.country} ${each.price.amount}`),
      ["DE 3.00", "AT 6.00"],
    );
  }
});

test("Shopify's export, with either generation of header", async (t) => {
  const rows =
    "mug,Tin Mug,Pike,Size,Small,4.00,9.00,shopify,3,deny\nmug,,,,Large,5.00,,shopify,0,deny\nmug,,,,,,,,,\npot,Pot,Pike,Title,Default Title,8.00,,,0,deny\n";
  for (const header of [
    "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant Price,Variant Compare At Price,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy",
    "URL handle,Title,Vendor,Option1 name,Option1 value,Price,Compare-at price,Inventory tracker,Inventory quantity,Continue selling when out of stock",
  ]) {
    const result = await read(t, `${header}\n${rows}`);
    assert.deepEqual(priced(result), ["Tin Mug Small 4.00", "Tin Mug Large 5.00", "Pot 8.00"]);
    assert.deepEqual(
      result.offers.map((offer) => `${offer.brand} ${offer.availability}`),
      ["Pike in_stock", "Pike out_of_stock", "Pike in_stock"],
    );
  }
});

test("WooCommerce's export, with variations, drafts and sales", async (t) => {
  const result = await read(
    t,
    `ID,Type,SKU,Name,Published,In stock?,Date sale price ends,Sale price,Regular price,Parent
2,variation,mug-s,Tin Mug - Small,1,1,,3.50,4.00,mug
1,variable,mug,Tin Mug,1,1,,,,
3,variation,mug-l,Tin Mug - Large,1,1,2020-01-31 0:00:00,1.00,5.00,id:1
4,simple,draft,Secret Pot,-1,1,,,8.00,
`,
  );
  assert.deepEqual(priced(result).sort(), ["Tin Mug - Large 5.00", "Tin Mug - Small 3.50"]);
});

test("Awin's two layouts, and idealo", async (t) => {
  const summary = ({ offers: [offer] }) => [
    offer.title,
    offer.price.amount,
    offer.shipping?.amount,
    offer.url,
    offer.seller,
  ];
  const link = "https://shop.example/7";
  assert.deepEqual(
    summary(
      await read(
        t,
        `aw_deep_link,product_name,aw_product_id,merchant_name,search_price,rrp_price,currency,delivery_cost\n${link},Tin Mug,7,Pike Ltd,4.00,9.00,GBP,2.00\n`,
      ),
    ),
    ["Tin Mug", "4.00", "2.00", link, "Pike Ltd"],
  );
  for (const content of [
    `product_id,product_name,price,rrp_price,deep_link,image_url,delivery_cost\n7,Tin Mug,4.00,9.00,${link},,2.00\n`,
    `sku,title,url,price,basePrice,deliveryCosts_dhl,deliveryCosts_ups,paymentCosts_paypal\n7,Tin Mug,${link},4.00,8.00 €/kg,2.00,5.00,0\n`,
  ]) {
    assert.deepEqual(summary(await read(t, content)), ["Tin Mug", "4.00", "2.00", link, undefined]);
  }
});

test("anything else takes a mapping", async (t) => {
  const fields = {
    title: ["Hersteller", "Ware"],
    price: "VK",
    price_per: "je",
    price_breaks: { 500: "Staffel" },
    condition: { value: "used" },
  };
  const {
    offers: [screw],
  } = await read(t, "Hersteller;Ware;VK;Staffel;je\nPike;Schraube;8,70;7,00;100\n", { fields });
  assert.deepEqual([screw.title, screw.price.amount, screw.condition], ["Pike Schraube", "0.087", "used"]);
  assert.deepEqual(screw.price_breaks, [{ quantity: 500, price: { amount: "0.07", currency: "EUR" } }]);

  const xml = '<LIST xmlns="urn:list"><ROW><PRODUCT>Tin Mug</PRODUCT><COST gross="1 200,50"/></ROW></LIST>';
  assert.match((await read(t, xml)).error, /`items`.*\/LIST\/ROW/);
  assert.deepEqual(
    priced(await read(t, xml, { items: "/LIST/ROW", fields: { title: "PRODUCT", price: "COST/@gross" } })),
    ["Tin Mug 1200.50"],
  );
});

test("a bad row or barcode costs nothing else", async (t) => {
  const result = await read(
    t,
    "title,ean,price\nKettle,4.00638E+12,9.00\nPot,,\nPan,,on request\nLid,,0.00\nCup,,-4.00\nMug,4006381333932,4.00\n",
  );
  assert.deepEqual(priced(result), ["Kettle 9.00", "Mug 4.00"]);
  assert.deepEqual(
    result.offers.map((offer) => offer.gtin),
    [undefined, undefined],
  );
  assert.deepEqual(
    result.warnings.map((note) => note.where),
    ["line 2", "line 7"],
  );
  assert.deepEqual(
    result.rejected.map((note) => note.where),
    ["line 3", "line 4", "line 5", "line 6"],
  );
  assert.match(result.rejected[0].reason, /no price/);
});

test("what cannot be read is refused with its cause", async (t) => {
  const cyrillic = Buffer.from("title,price\nMug,4.00\n\xca\xf0\xf3\xe6\xea\xe0,5.00\n", "latin1");
  const refusals = [
    ["title,colour\nMug,red\n", /fields\.price.*title.*colour/],
    ["title,Dealer Price,Shop Price\nMug,3.00,4.00\n", /fields\.price/],
    [cyrillic, /line 3.*`encoding`/],
    ["", /empty/],
    ["<a>".repeat(5000), /nest|depth/i],
    [`[{"title": ${"[".repeat(5000)}${"]".repeat(5000)}}]`, /nest/],
    [gzipSync(Buffer.alloc(300 << 20, "\n")), /unpack/],
  ];
  for (const [content, message] of refusals) {
    const result = await read(t, content);
    assert.deepEqual([result.exit, result.offers], [1, []]);
    assert.match(result.error, message);
  }
  assert.deepEqual(priced(await read(t, cyrillic, { encoding: "windows-1251" })), ["Mug 4.00", "Кружка 5.00"]);
  assert.match((await read(t, "title;price\nMug;1.226\n", { currency: "USD" })).rejected[0].reason, /`locale`/);
});

test("XML loads no external entity", async (t) => {
  const xml =
    '<!DOCTYPE a [<!ENTITY x SYSTEM "private.txt">]><a><item><title>Mug &x;</title><price>4.00</price></item></a>';
  const result = await check(t, feed("list.xml"), { files: { "list.xml": xml, "private.txt": "PRIVATE" } });
  assert.match(result.error, /entity, which is not loaded/);
  assert.doesNotMatch(result.printed, /PRIVATE/);
});
