// Prints the benchmarks that are named, or all but the soak.
import { availableParallelism, cpus, totalmem } from "node:os";
import { compare } from "./compare.js";
import { baskets } from "./baskets.js";
import { feeds } from "./feeds.js";
import { fanout, fullScale } from "./latency.js";
import { open, overload, recovery, soak } from "./load.js";
import { scoped } from "./measure.js";
import { neighbours, ranking } from "./neighbours.js";
import { routing, throughput, workers } from "./throughput.js";
import { tls } from "./tls.js";
import { watches } from "./watches.js";

const BENCHMARKS = {
  fanout,
  "full-scale": fullScale,
  throughput,
  open,
  overload,
  workers,
  feeds,
  baskets,
  tls,
  ranking,
  neighbours,
  compare,
  routing,
  recovery,
  watches,
  soak,
};
const names =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS).filter((name) => name !== "soak");
if (!names.every((name) => name in BENCHMARKS)) {
  console.error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}`);
  process.exit(2);
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node.js ${process.version}`,
);
for (const name of names) await scoped(BENCHMARKS[name]);
