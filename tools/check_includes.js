// Includes point one way: services, proto, common. Only the command line may include another service.
import { readdirSync, readFileSync } from "node:fs";

/** @param {string} file @param {string} included */
function allowed(file, included) {
  const [layer, service] = file.split("/");
  if (included.startsWith("common/")) return true;
  if (included.startsWith("proto/")) return layer !== "common";
  return layer === "services" && included.startsWith(service === "cli" ? "services/" : `services/${service}/`);
}

for (const layer of ["common", "proto", "services"]) {
  for (const name of readdirSync(layer, { recursive: true, encoding: "utf8" })) {
    if (!/\.(h|cpp)$/.test(name)) continue;
    const file = `${layer}/${name}`;
    for (const [, included] of readFileSync(file, "utf8").matchAll(/^#include "(.+)"/gm)) {
      if (allowed(file, included)) continue;
      console.error(`${file} must not include ${included}`);
      process.exitCode = 1;
    }
  }
}
