// Shops of each kind that `pricebuster add` recognises. All sell the same three products.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startShop, withStatus } from "./shop.js";
import { PRICEBUSTER, run, tempFolder } from "./system.js";

export const PRODUCTS = [
  { id: 1, title: "Copper Kettle", price: "24.90" },
  { id: 2, title: "Glass Teapot", price: "12.50" },
  { id: 3, title: "Travel Kettle", price: "17.25" },
];

export const found = (query) => PRODUCTS.filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()));

export const page = (body, head = "", lang = "en") =>
  `<!doctype html><html lang="${lang}"><head><title>Pike and Co</title>${head}</head><body>${body}</body></html>`;

export const cards = (products, price = (amount) => `€${amount}`) =>
  `<ul>${products
    .map((each) => `<li><a href="/item/${each.id}">${each.title}</a> <b class="price">${price(each.price)}</b></li>`)
    .join("")}</ul>`;

export const results = (query, price) => page(`<h1>Search results</h1>${cards(found(query), price)}`);

export const featured = (price) => `<h1>Welcome</h1>${cards(PRODUCTS.slice(0, 2), price)}`;

export const searchForm = (action = "/find") => `<form action="${action}"><input name="q"><button>Go</button></form>`;

export const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

export const productPage = ({ title, price }, more = "") =>
  page(
    `${more}<h1>${title}</h1><p class="price">€${price}</p><button>Add to cart</button>`,
    jsonLd({ "@type": "Product", name: title, offers: { "@type": "Offer", price, priceCurrency: "EUR" } }),
  );

/** `routes` gives each path's reply, or a function that makes it. */
export const startSite = (t, routes) =>
  startShop(t, (call, response) => {
    const route = routes[call.path];
    if (route === undefined) return withStatus(response, 404, page("<h1>Not found</h1>"));
    return typeof route === "function" ? route(call, response) : route;
  });

export const redirectTo = (location) => (call, response) => withStatus(response, 301, "", { Location: location });

export const storeApi = ({ parameters }) =>
  found(parameters.search).map(({ id, title, price }) => ({
    id,
    name: title,
    is_in_stock: true,
    prices: { price: price.replace(".", ""), currency_code: "GBP", currency_minor_unit: 2 },
  }));

export const shopifyList = () => ({
  products: PRODUCTS.map(({ id, title, price }) => ({
    id,
    title,
    handle: `p${id}`,
    variants: [{ id, title: "Default Title", price, available: true }],
  })),
});

export function magentoApi({ body }) {
  const { search } = JSON.parse(body).variables;
  if (search === "") return { errors: [{ message: "'search' or 'filter' input argument is required." }] };
  const items = found(search).map(({ id, title, price }) => ({
    name: title,
    sku: `M${id}`,
    stock_status: "IN_STOCK",
    price_range: { minimum_price: { final_price: { value: Number(price), currency: "CHF" } } },
  }));
  return { data: { products: { total_count: items.length, items } } };
}

export const priceList = (currency = " EUR") =>
  `title,price\n${PRODUCTS.map(({ title, price }) => `${title},${price}${currency}\n`).join("")}`;

/** A shop whose script builds every page. `box` is the markup of its search box. */
export function scriptedShop(box = searchForm()) {
  const shell = page('<div id="app"></div><script src="/app.js"></script>');
  const script = `
    const query = new URLSearchParams(location.search).get("q");
    fetch("/cards?q=" + (query ?? "")).then((reply) => reply.text()).then((cards) => {
      app.innerHTML = ${JSON.stringify(box)} + (query ? "<h1>Search results</h1>" : "<h1>Welcome</h1>") + cards;
    });`;
  return {
    "/": shell,
    "/find": shell,
    "/app.js": (call, response) => withStatus(response, 200, script, { "Content-Type": "text/javascript" }),
    "/cards": ({ q }) => cards(found(q)),
  };
}

/** Runs `add` without a terminal, in a folder with these files or in `folder`. `text` is the configuration after it. */
export async function add(t, source, { flags = [], files, folder = tempFolder(t, files), env } = {}) {
  const ended = await run(t, PRICEBUSTER, ["add", source, ...flags], { cwd: folder, env });
  const pricebuster = (...words) => run(t, PRICEBUSTER, words, { cwd: folder, env });
  let text = null;
  try {
    text = readFileSync(join(folder, "pricebuster.toml"), "utf8");
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
  }
  return {
    ...ended,
    folder,
    text,
    printed: ended.stdout + ended.stderr,
    /** What the added retailer asks for a product, such as "17.25 EUR". */
    async priceOf(title = "Travel Kettle") {
      const name = /^Added (\S+) to/m.exec(ended.stdout)?.[1];
      if (name === undefined) throw new Error(`nothing was added:\n${ended.stdout}${ended.stderr}`);
      const { offers } = JSON.parse((await pricebuster("check", name, "--query", title, "--json")).stdout);
      const price = offers.find((offer) => offer.title === title)?.price;
      return price && `${price.amount} ${price.currency}`;
    },
  };
}
