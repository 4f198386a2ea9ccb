import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { configure, feed, toToml } from "../support/deployment.js";
import { freePort, output, ROOT, start } from "../support/system.js";
import { until } from "../support/wait.js";

const rules = `${ROOT}/deploy/prometheus/alerts.yaml`;

test("the alert rules are valid, and every metric that they or the manual name exists", async (t) => {
  await output(t, "promtool", ["check", "rules", rules]);
  await output(t, "promtool", ["test", "rules", `${ROOT}/tests/deploy/alert_rules.yaml`]);

  const system = await configure(t, {
    files: { "a.csv": "title,price\nKettle,1\n" },
    retailers: { a: feed("a.csv") },
    store: { url: "sqlite:store.db" },
    channels: { hook: { kind: "webhook", url: "https://hooks.example" } },
  });
  const up = await system.launchWatched("up");
  await system.ready();
  await until(async () => (await up.metric("child_up")) === 4);
  const page = await (await fetch(`${up.url}/metrics`)).text();
  execFileSync("promtool", ["check", "metrics"], { input: page });

  const inManual = readFileSync(`${ROOT}/docs/operations.md`, "utf8")
    .split("## Metrics")[1]
    .split("\n## ")[0]
    .match(/^\| `.*?\|/gm)
    .join()
    .match(/[a-z_]+/g);
  for (const name of [...readFileSync(rules, "utf8").match(/(?<=pricebuster_)\w+/g), ...inManual]) {
    assert.ok(page.includes(`# TYPE pricebuster_${name} `), name);
  }
});

test("a Prometheus that scrapes up fires for a stale feed, a missing worker, a bad file and a stopped service", async (t) => {
  const system = await configure(t, {
    files: { "a.csv": "title,price\nKettle,1\n" },
    retailers: { a: feed("a.csv") },
  });
  const up = system.launch("up");
  await system.ready();
  system.write({
    "alerts.yaml": readFileSync(rules, "utf8").replaceAll(/for: \w+/g, "for: 1s"),
    "prometheus.yaml": JSON.stringify({
      global: { scrape_interval: "500ms", evaluation_interval: "500ms" },
      rule_files: ["alerts.yaml"],
      scrape_configs: [{ job_name: "pricebuster", static_configs: [{ targets: [new URL(system.url).host] }] }],
    }),
  });
  const address = `127.0.0.1:${await freePort()}`;
  start(t, "prometheus", [
    `--config.file=${system.folder}/prometheus.yaml`,
    `--storage.tsdb.path=${system.folder}/series`,
    `--web.listen-address=${address}`,
  ]);
  const ask = async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
  const firing = async () =>
    (await ask("alerts")).alerts
      .filter(({ state }) => state === "firing")
      .map(({ labels }) => [labels.alertname, labels.retailer].join(" ").trim())
      .sort();
  const fires = (...expected) => until(async () => (assert.deepEqual(await firing(), expected), true));
  await until(async () => (await ask("query?query=pricebuster_feed_offers")).result.length === 1);
  await fires();

  const good = toToml({ ...system.sections, retailers: { a: feed("a.csv"), mine: { kind: "external" } } });
  system.write({ "a.csv": "title,price\n", "pricebuster.toml": good });
  await fires("FeedStale a", "RetailerHasNoWorker mine");
  system.write({ "pricebuster.toml": `${good}[oops` });
  await fires("ConfigurationRefused", "FeedStale a", "RetailerHasNoWorker mine");
  await up.stop();
  await fires("ServiceDown");
});
