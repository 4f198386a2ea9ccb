// A worker of your own, for a shop that no built-in source can read. proto/README.md describes the messages.
//
//   npm install zeromq
//   node worker.js tcp://127.0.0.1:5555 [KEY_FOLDER]
import { readFileSync } from "node:fs";
import { Dealer } from "zeromq";

const [endpoint = "tcp://127.0.0.1:5555", keyFolder] = process.argv.slice(2);
const RETAILER = { name: "corner-shop", slots: 8, currency: "EUR", cache_s: 60 };

/**
 * Put your own code here, such as a browser that runs the shop's JavaScript.
 * @param {{q?: string, gtin?: string, mpn?: string, brand?: string}} query
 */
async function findOffers(query) {
  const words = (query.q ?? query.mpn ?? query.gtin ?? "").toLowerCase().split(" ");
  const range = [
    { id: "1", title: "Tin Mug", price: "12.50", currency: "EUR", availability: "in_stock" },
    { id: "2", title: "Orbit X2 Wireless Headphones", price: "171.00", currency: "EUR", availability: "in_stock" },
  ];
  return range.filter(({ title }) => words.some((word) => title.toLowerCase().includes(word)));
}

/** @param {string} name */
const key = (name) => readFileSync(`${keyFolder}/${name}`, "utf8").trim().split("\n").at(-1);
const curve = keyFolder && {
  curveServerKey: key("broker.pub"),
  curvePublicKey: key("worker.pub"),
  curveSecretKey: key("worker.key"),
};
let socket = new Dealer();
let lastHeard = 0;

/** While the broker is away this drops the message; the front end asks again. @param {object} header @param {object[]} body */
const send = (header, ...body) =>
  socket.send([{ v: 1, ...header }, ...body].map((frame) => JSON.stringify(frame))).catch(() => {});

/** @param {{job: number, retailer: string, query: object}} job */
async function answer({ job, retailer, query }) {
  try {
    await send(
      { type: "result", job, retailer, status: "ok" },
      { offers: await findOffers(query), terms: { shipping: "2.90" } },
    );
  } catch (error) {
    await send({ type: "result", job, retailer, status: "error", detail: String(error) });
  }
}

async function connect() {
  socket.close();
  socket = new Dealer({ immediate: true, sendTimeout: 0, linger: 200, ...curve });
  socket.connect(endpoint);
  lastHeard = Date.now();
  for await (const [frame] of socket) {
    lastHeard = Date.now();
    const message = JSON.parse(frame.toString());
    if (message.type === "job") answer(message);
  }
}

const heartbeat = setInterval(() => {
  if (Date.now() - lastHeard > 1500) connect();
  send({ type: "hello", retailers: [RETAILER] });
}, 250);

process.once("SIGTERM", () => {
  clearInterval(heartbeat);
  send({ type: "goodbye" }).then(() => socket.close());
});
