// What the List view lets a buyer download.
import { element } from "./dom.js";

/** What a line asks for, in a few words. @param {import("./basket_api.js").ListLine} line */
export function labelOf({ q, gtin, mpn, brand, quantity, amount }) {
  const product = [brand, q, mpn ?? (q ? "" : gtin)].filter(Boolean).join(" ");
  return `${quantity === 1 ? "" : `${quantity} × `}${product}${amount ? `, ${amount}` : ""}`;
}

/**
 * A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Where lists are separated by
 * semicolons, it also starts a new cell at one.
 * @param {string | number | null | undefined} value
 */
function csvCell(value) {
  const text = String(value ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/(^|;)([=+\-@])/g, "$1'$2");
  return /[,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string} name @param {string} type @param {string} text */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {import("./basket_api.js").Order} order @param {import("./basket_api.js").ListLine[]} lines */
export function downloadOrder({ retailer, items }, lines) {
  const columns = "retailer,id,title,mpn,order_quantity,price,goods,currency,extra_for,url,line,ref,wanted";
  const rows = items.map(({ id, title, mpn, order_quantity, price, goods, extra_for, url, line }) =>
    [retailer, id, title, mpn, order_quantity, price.amount, goods.amount, goods.currency, extra_for, url, line]
      .concat(lines[line].ref, labelOf(lines[line]))
      .map(csvCell)
      .join(","),
  );
  // Without a byte-order mark, Excel does not take the file for UTF-8.
  download(`${retailer}.csv`, "text/csv", `\ufeff${[columns, ...rows].join("\r\n")}\r\n`);
}

/** @param {import("./basket_api.js").List} list */
export const downloadList = (list) => download("list.json", "application/json", `${JSON.stringify(list, null, 2)}\n`);
