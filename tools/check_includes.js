// Includes point one way: services, services/lib, proto, config, domain, infra. Only the command line may include
// another service. The domain does no input or output, so of infra it may use the base alone.
import { readdirSync, readFileSync } from "node:fs";

const layers = ["common/infra/", "common/domain/", "common/config/", "proto/", "services/lib/", "services/"];

/** @param {string} path */
const layerOf = (path) => layers.findIndex((layer) => path.startsWith(layer));

/** @param {string} file @param {string} included */
function allowed(file, included) {
  if (layerOf(included) < 0 || layerOf(included) > layerOf(file)) return false;
  if (file.startsWith("common/domain/")) return /^common\/(domain|infra\/base)\//.test(included);
  if (layers[layerOf(included)] !== "services/") return true;
  const service = file.split("/")[1];
  return service === "cli" || included.startsWith(`services/${service}/`);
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
