// Ten shops that cost almost nothing to ask, for measuring Price Buster itself.
import { chmodSync } from "node:fs";
import { makeCertificate } from "../support/certificates.js";
import { freePort, start, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";
import { named } from "./measure.js";

// Each shop words its titles in its own way. MODEL is replaced by the model that the query names.
const WORDINGS = [
  "Orbit MODEL Wireless Headphones",
  "Orbit MODEL Headphones Wireless",
  "ORBIT MODEL wireless headphones",
  "Orbit MODEL Bluetooth Headphones",
  "Orbit MODEL Over-Ear Headphones",
  "Wireless Headphones Orbit MODEL",
  "Orbit Audio MODEL Headphones",
  "Orbit MODEL Stereo Headphones",
  "Headphones Orbit MODEL Wireless",
  "Orbit MODEL Cordless Headphones",
];

const FIELDS = {
  id: "/id",
  title: "/title",
  price: "/price",
  currency: "/currency",
  availability: "/in_stock",
  url: "/url",
};

/** Three offers of the product, another edition and an accessory. nginx fills in `$number` and `$cents`. */
function replyOf(shop) {
  const name = (edition = "") => WORDINGS[shop].replace("MODEL", `X\${number}${edition}`);
  const titles = [`${name()} Black`, `${name()} White`, name(), name(" Pro"), `Case for ${name()}`];
  const items = titles.map((title, i) => ({
    id: `\${number}-${i}`,
    title,
    price: `${(i === 4 ? 12 : 180) + shop + i}.\${cents}`,
    currency: "EUR",
    in_stock: true,
    url: `https://shop${shop}.example/p/\${number}-${i}`,
  }));
  return JSON.stringify({ items });
}

/**
 * nginx with ten shops of five offers, each on its own port. Titles, ids and prices follow the number that ends the
 * query. `joined` is the address at which nginx joins the shops by subrequests, if they have no TLS. With `tls`,
 * processes that start afterwards trust the shops' certificate.
 */
export async function startNginxShops(t, { tls = false } = {}) {
  const [joinPort, ...ports] = await Promise.all(times(11, freePort));
  const keys = tls ? await makeCertificate(t) : null;
  if (keys) process.env.SSL_CERT_FILE = process.env.NODE_EXTRA_CA_CERTS = keys.certificate;
  t.after(() => keys && ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"].forEach((name) => delete process.env[name]));
  const shop = (port, i) => `
    server { listen 127.0.0.1:${port} ${tls ? "ssl" : ""}; location / { return 200 '${replyOf(i)}'; } }
    upstream shop${i} { server 127.0.0.1:${port}; keepalive 64; keepalive_requests 1000000; }`;
  const folder = tempFolder(t, {
    "all.html": ports.map((_, i) => `<!--# include virtual="/${i}?$args" -->`).join(","),
    "nginx.conf": `daemon off; pid nginx.pid; pcre_jit on; worker_processes 1; worker_rlimit_nofile 8192;
      events { worker_connections 8192; }
      http { access_log off; keepalive_requests 1000000; default_type application/json; proxy_http_version 1.1; proxy_set_header Connection "";
        ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
        ${keys ? `ssl_certificate ${keys.certificate}; ssl_certificate_key ${keys.key}; ssl_protocols TLSv1.3;` : ""}
        map $arg_q $number { "~x([0-9]+)$" $1; default 2; }
        map $number $cents { "~([0-9]{2})$" $1; default 90; }
        ${ports.map(shop).join("")}
        server { listen 127.0.0.1:${joinPort}; root .; ssi on; ssi_types *; ${ports.map((_, i) => `location = /${i} { proxy_pass http://shop${i}; }`).join(" ")} } }`,
  });
  chmodSync(folder, 0o755);
  start(t, "/usr/sbin/nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  const joined = `http://127.0.0.1:${joinPort}/all.html`;
  await until(async () => {
    const text = await (await fetch(joined)).text();
    return tls || JSON.parse(`[${text}]`).length === 10;
  });
  const urls = ports.map((port) => `${tls ? "https" : "http"}://127.0.0.1:${port}/`);
  const retailers = (count, settings) =>
    named(count, (i) => ({
      kind: "json",
      url: `${urls[i]}?q={query}`,
      items: "/items",
      fields: FIELDS,
      cache_s: 0,
      merge_requests: false,
      ...settings,
    }));
  return { urls, joined, retailers };
}
