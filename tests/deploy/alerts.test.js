import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { configure, feed } from "../support/deployment.js";
import { output, ROOT } from "../support/system.js";

test("the alert rules are valid, and every metric that they or the manual name exists", async (t) => {
  const rules = `${ROOT}/deploy/prometheus/alerts.yaml`;
  await output(t, "promtool", ["check", "rules", rules]);
  await output(t, "promtool", ["test", "rules", `${ROOT}/tests/deploy/alert_rules.yaml`]);

  const system = await configure(t, {
    files: { "a.csv": "title,price\nKettle,1\n" },
    retailers: { a: feed("a.csv") },
    store: { url: "sqlite:store.db" },
    channels: { hook: { kind: "webhook", url: "https://hooks.example" } },
  });
  system.launch("frontend");
  const services = [
    system,
    await system.launchWatched("broker"),
    await system.launchWatched("worker"),
    await system.launchWatched("watcher"),
  ];
  await system.ready();
  const pages = await Promise.all(services.map(async ({ url }) => (await fetch(`${url}/metrics`)).text()));
  for (const input of pages) execFileSync("promtool", ["check", "metrics"], { input });

  const inManual = readFileSync(`${ROOT}/docs/operations.md`, "utf8")
    .split("## Metrics")[1]
    .split("\n## ")[0]
    .match(/^\| `.*?\|/gm)
    .join()
    .match(/[a-z_]+/g);
  for (const name of [...readFileSync(rules, "utf8").match(/(?<=pricebuster_)\w+/g), ...inManual]) {
    assert.ok(
      pages.some((page) => page.includes(`# TYPE pricebuster_${name} `)),
      name,
    );
  }
});
