// What one would write instead: node node_fanout.js PORT SHOP_URL... asks every shop, and sorts their offers by price.
import http from "node:http";
import https from "node:https";

const [port, ...shops] = process.argv.slice(2);
const { Agent, get } = shops[0].startsWith("https:") ? https : http;
const agent = new Agent({ keepAlive: true });

const ask = (url) =>
  new Promise((resolve, reject) => {
    get(url, { agent }, (response) => {
      let body = "";
      response.setEncoding("utf8").on("data", (piece) => (body += piece));
      response.on("end", () => resolve(JSON.parse(body).items));
    }).on("error", reject);
  });

const server = http.createServer(async (request, response) => {
  const q = encodeURIComponent(new URL(request.url, "http://localhost").searchParams.get("q"));
  const offers = (await Promise.all(shops.map((shop) => ask(`${shop}?q=${q}`))))
    .flat()
    .sort((a, b) => a.price - b.price);
  response
    .setHeader("Content-Type", "application/json")
    .end(JSON.stringify({ best: offers[0], offers: offers.slice(0, 20) }));
});
server.listen(port, "127.0.0.1");
