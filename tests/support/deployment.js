import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort, PRICEBUSTER, run, start, tempFolder, writeFiles } from "./system.js";
import { times, until } from "./wait.js";

function tomlValue(value) {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  return typeof value === "object" ? `{ ${tomlPairs(value).join(", ")} }` : JSON.stringify(value);
}
const tomlPairs = (table) =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)} = ${tomlValue(value)}`);

export const toToml = (sections) =>
  Object.entries(sections)
    .map(([name, table]) => [`[${name}]`, ...tomlPairs(table), ""].join("\n"))
    .join("\n");

export const feed = (source, settings) => ({ kind: "feed", source, currency: "EUR", ...settings });

export const statuses = (result) => Object.fromEntries(result.retailers.map(({ name, status }) => [name, status]));

/** The sum of the samples whose name and labels start with `prefix`. */
export async function metric(url, prefix, key) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const lines = (await (await fetch(`${url}/metrics`, { headers })).text())
    .split("\n")
    .filter((line) => line.startsWith(`pricebuster_${prefix}`));
  assert.notEqual(lines.length, 0, `no metric ${prefix}`);
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** A client of the front end at `url`. It sends `key` only for metrics and the list of retailers. */
export function client(url, key) {
  const get = (path, parameters = {}, options = {}) =>
    fetch(`${url}${path}?${new URLSearchParams(parameters)}`, options);
  const withKey = { headers: key ? { Authorization: `Bearer ${key}` } : {} };
  const retailers = async () =>
    Object.fromEntries(
      (await (await get("/v1/retailers", {}, withKey)).json()).retailers.map((each) => [each.name, each]),
    );
  return {
    url,
    get,
    retailers,
    metric: (prefix) => metric(url, prefix, key),
    async search(parameters) {
      const response = await get("/v1/search", parameters);
      const text = await response.text();
      assert.equal(response.status, 200, text);
      return JSON.parse(text);
    },
    workersAre: (name, count) => until(async () => (await retailers())[name]?.workers === count),
  };
}

/** A configuration on free ports, of which nothing runs yet. Its deadline is one that no slow machine reaches. */
export async function configure(t, { files, brokers = 1, ...settings }) {
  const folder = tempFolder(t, files);
  const listen = `127.0.0.1:${await freePort()}`;
  const endpoints = (await Promise.all(times(brokers, freePort))).map((port) => `tcp://127.0.0.1:${port}`);
  const sections = {
    ...settings,
    frontend: { listen, ...settings.frontend },
    broker: { endpoints, ...settings.broker },
    search: { deadline_ms: 30_000, ...settings.search },
  };
  const config = join(folder, "pricebuster.toml");
  writeFiles(folder, { "pricebuster.toml": toToml(sections) });
  const api = client(`http://${listen}`, Object.values(settings.frontend?.api_keys ?? {})[0]?.key);
  const launch = (command, ...flags) => start(t, PRICEBUSTER, [command, "--config", config, ...flags]);
  return {
    ...api,
    folder,
    config,
    endpoints,
    sections,
    launch,
    write: (more) => writeFiles(folder, more),
    /** A broker or worker that serves its metrics. */
    async launchWatched(command, ...flags) {
      const admin = `127.0.0.1:${await freePort()}`;
      const running = launch(command, "--admin-listen", admin, ...flags);
      await until(async () => (await fetch(`http://${admin}/healthz`)).ok);
      return Object.assign(running, { url: `http://${admin}`, metric: (prefix) => metric(`http://${admin}`, prefix) });
    },
    async launchFrontend() {
      const address = `127.0.0.1:${await freePort()}`;
      launch("frontend", "--listen", address);
      return client(`http://${address}`);
    },
    ready: (workers = 1) =>
      Promise.all(Object.keys(settings.retailers ?? {}).map((name) => api.workersAre(name, workers))),
  };
}

/** Brokers, a front end and one worker, ready for searches. */
export async function deploy(t, settings) {
  const system = await configure(t, settings);
  system.brokers = await Promise.all(
    system.endpoints.map((_, i) => system.launchWatched("broker", "--index", String(i))),
  );
  system.frontend = system.launch("frontend");
  if (settings.retailers) system.worker = system.launch("worker");
  await until(async () => (await system.metric("brokers_up")) === system.brokers.length);
  await system.ready();
  return system;
}

/** What `pricebuster check --json` says of one retailer. */
export async function check(t, retailer, { files, flags = [], env, ...sections } = {}) {
  const folder = tempFolder(t, {
    ...files,
    "pricebuster.toml": toToml({ ...sections, retailers: { shop: retailer } }),
  });
  const ended = await run(t, PRICEBUSTER, ["check", "--config", "pricebuster.toml", "shop", "--json", ...flags], {
    cwd: folder,
    env,
  });
  assert.notEqual(ended.stdout, "", ended.stderr);
  return { ...JSON.parse(ended.stdout), exit: ended.status, printed: ended.stdout + ended.stderr };
}

/** Offers as "title price", to compare at a glance. */
export const priced = ({ offers }) => offers.map(({ title, price }) => `${title} ${price?.amount ?? "none"}`);
