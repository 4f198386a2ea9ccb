import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { startShop } from "./shop.js";
import { output, tempFolder } from "./system.js";

/** A certificate for 127.0.0.1 that is its own authority. It is a PEM file, and `folder` holds it under its hash. */
export async function makeCertificate(t) {
  const folder = tempFolder(t);
  const openssl = (command) => output(t, "openssl", command.split(" "), { cwd: folder });
  await openssl(
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out shop.pem " +
      `-subj /CN=${folder.split("/").at(-1)} -addext subjectAltName=IP:127.0.0.1`,
  );
  await openssl("rehash .");
  return { certificate: `${folder}/shop.pem`, key: `${folder}/key`, folder };
}

/** An HTTPS shop with a certificate of its own. */
export async function startTlsShop(t, answer) {
  const { certificate, key, folder } = await makeCertificate(t);
  const shop = await startShop(t, answer, (handler) =>
    createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, handler),
  );
  const url = shop.url.replace("http", "https");
  const retailer = (settings) => shop.retailer({ url: `${url}/?q={query}`, ...settings });
  return { ...shop, url, retailer, certificate, folder };
}
