import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { check, feed, priced } from "../support/deployment.js";
import { zipped } from "../support/office.js";

const read = (t, content, settings, files = {}) =>
  check(t, feed("list", settings), { files: { list: content, ...files } });

test("xlsx: formats give currencies, percentages and dates, and part names ignore case", async (t) => {
  const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const number = (value, style) => `<c s="${style}"><v>${value}</v></c>`;
  const codes = ["[$£-809]#,##0.00", "#,##0.00\\ &quot;CHF&quot;;[Red]\\-#,##0.00", "[$-F800]0.00_)"];
  const book = zipped(t, {
    "xl/Workbook.xml": '<workbook><sheets><sheet name="A" id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels":
      '<Relationships><Relationship Id="a" Target="sheets\\a.xml"/><Relationship Id="b" Type="x/styles" Target="styles.xml"/></Relationships>',
    "xl/Styles.xml": `<styleSheet><numFmts>${codes.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode="${code}"/>`).join("")}</numFmts>
      <cellXfs>${[164, 165, 166, 9, 14].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    "xl/sheets/A.xml": `<worksheet><row>${["Name", "List Price", "Discount", "Sale ends"].map(text).join("")}</row>
      <row>${text("Mug")}${number(4, 0)}${number(0.25, 3)}${number(73000, 4)}</row>
      <row>${text("Pot")}${number(8, 1)}${number(0.5, 3)}${number(43000, 4)}</row>
      <row>${text("Lid")}${number(1.125, 2)}</row>
      <row r="0">${text("Pan")}${text("ask us")}</row></worksheet>`,
  });
  const { offers, rejected } = await read(t, book);
  assert.equal(rejected[0].where, "row 5");
  assert.deepEqual(
    offers.map(({ price }) => `${price.amount} ${price.currency}`),
    ["3.00 GBP", "8.00 CHF", "1.125 EUR"],
  );
});

test("ods: repeated cells, comments, currencies and a hidden sheet", async (t) => {
  const text = (value) => `<table-cell value-type="string"><p>${value}</p></table-cell>`;
  const gap = '<table-cell number-columns-repeated="2"/>';
  const header = `<table-row>${text("Name")}${gap}${text("Price")}</table-row>`;
  const book = zipped(t, {
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": `<document-content><style name="off"><table-properties display="false"/></style>
      <table name="Old" style-name="off">${header}<table-row>${text("Mug")}${gap}${text("1")}</table-row></table>
      <table name="New">${header}<table-row number-rows-repeated="3"><table-cell number-columns-repeated="16000"/></table-row>
      <table-row><table-cell><annotation><p>check</p></annotation><p>Tin<s/>Mug</p></table-cell>${gap}
        <table-cell value-type="currency" currency="GBP" value="4.5"><p>£5</p></table-cell></table-row>
      <table-row>${text("Pot")}</table-row></table></document-content>`,
  });
  const result = await read(t, book);
  assert.deepEqual([priced(result), result.offers[0].price.currency], [["Tin Mug 4.50"], "GBP"]);
  assert.equal(result.rejected[0].where, "row 6");
});

test("xls: past a cover sheet, also when packed", async (t) => {
  const book = readFileSync(new URL("../fixtures/prices.xls", import.meta.url));
  for (const content of [book, gzipSync(book)]) {
    const result = await read(t, content);
    assert.deepEqual(
      [priced(result), result.offers[0].gtin],
      [["Crème Mug 4.35", "Pike Kettle 1299.00"], "4006381333931"],
    );
  }
  assert.match((await read(t, book.subarray(0, 1500))).error, /damaged/);
});

test("xls: a small file that claims millions of cells is refused", async (t) => {
  const book = readFileSync(new URL("../fixtures/prices.xls", import.meta.url));
  const dimensions = book.lastIndexOf(Buffer.from([0x00, 0x02, 0x0e, 0x00]));
  book.writeUInt32LE(65_535, dimensions + 8);
  book.writeUInt16LE(256, dimensions + 14);
  assert.match((await read(t, book)).error, /limit of 64 MiB plus 50 times its size/);
});

test("gzip with a wrong checksum, or without its end, is refused", async (t) => {
  const packed = gzipSync("title,price\nMug,4.00\n");
  assert.match((await read(t, packed.subarray(0, -5))).error, /cut off/);
  packed[packed.length - 6] ^= 1;
  assert.match((await read(t, packed)).error, /checksum/);
});

test("a user's names for columns are read, and check lists the columns that are not", async (t) => {
  const list = "Tuote;Hinta;Deposit\nMuki;4,50;0,20\n";
  const settings = { column_names: "names.txt" };
  const result = await read(t, list, settings, { "names.txt": "[title]\ntuote\n[price]\nhinta\n" });
  assert.deepEqual(priced(result), ["Muki 4.50"]);
  assert.deepEqual(result.unread_columns, [{ column: "Deposit", setting: "fields.surcharge" }]);
});
