// Runs real pods on the cluster that `kubectl` reaches, in a namespace of its own. docs/deployment.md says what it needs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { client, feed, toToml } from "../support/deployment.js";
import { overlay } from "../support/kustomize.js";
import { defer, freePort, output, ROOT, run, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";
import { watchClient } from "../support/watches.js";

const {
  PRICEBUSTER_IMAGE = "pricebuster:0.1.0",
  POSTGRES_IMAGE = "pricebuster-postgres:0.1.0",
  NODE_IMAGE = "node:22-slim",
  SHARED_VOLUME,
} = process.env;
const PATIENCE_MS = 300_000;
const NAMESPACE = `pricebuster-test-${Date.now().toString(36)}`;
const WORKLOADS = {
  broker: "statefulset/pricebuster-broker",
  worker: "deployment/pricebuster-worker",
  frontend: "deployment/pricebuster-frontend",
  watcher: "deployment/pricebuster-watcher",
  postgres: "statefulset/pricebuster-postgres",
};

const images = Object.entries({ pricebuster: PRICEBUSTER_IMAGE, "pricebuster-postgres": POSTGRES_IMAGE }).map(
  ([name, image]) => {
    const [, newName, newTag = "latest"] = image.match(/^(.*?)(?::([^:/]+))?$/);
    return { name, newName, newTag };
  },
);

// Only from outside can a container's first process be killed outright. So each gets a shared process namespace, in
// which it is not the first, and notes its ID.
const KILLABLE = {
  target: { labelSelector: "app.kubernetes.io/name=pricebuster", kind: "Deployment|StatefulSet" },
  patch: JSON.stringify([
    { op: "add", path: "/spec/template/spec/shareProcessNamespace", value: true },
    {
      op: "add",
      path: "/spec/template/spec/containers/0/command",
      value: ["sh", "-c", 'cut -d " " -f 4 /proc/self/stat >/tmp/pid && exec pricebuster "$@"', "sh"],
    },
  ]),
};

const live = { kind: "json", url: "http://peer:8080/shop?q={query}", items: "/items", currency: "EUR", cache_s: 0 };
const SETTINGS = {
  store: { url: "${STORE_URL}" },
  watches: { min_every_s: 1 },
  "channels.hook": { kind: "webhook", url: "http://peer:8080/hook" },
  "retailers.list": feed("http://peer:8080/feed.csv"),
  "retailers.live": { ...live, shipping: "0" },
};

const withEverything = (t, settings) =>
  overlay(t, {
    images,
    components: ["watcher-with-postgres", "broker-volumes", ...(SHARED_VOLUME ? ["worker-volume"] : [])],
    files: { "pricebuster.toml": toToml(settings) },
    configMapGenerator: [{ name: "pricebuster-config", behavior: "replace", files: ["pricebuster.toml"] }],
    patches: [KILLABLE],
  });

/** Makes the namespace. `urlOf` gives an address at which this process reaches a Service in it. */
async function openNamespace(t) {
  const reached = await run(t, "sh", ["-c", "kubectl version"]);
  assert.equal(reached.status, 0, `This test needs a cluster, and \`kubectl\` reaches none.\n${reached.stderr}`);
  const kubectl = async (...args) => (await output(t, "kubectl", ["--namespace", NAMESPACE, ...args])).trim();
  await kubectl("create", "namespace", NAMESPACE);
  defer(t, () => kubectl("delete", "namespace", NAMESPACE, "--wait=false"));
  const port = await freePort();
  start(t, "kubectl", ["proxy", "--port", String(port)]);
  const api = `http://127.0.0.1:${port}/api/v1/namespaces/${NAMESPACE}`;
  const pods = async (role) => {
    const selector = `app.kubernetes.io/component${role ? `=${role}` : ""}`;
    return (await (await fetch(`${api}/pods?labelSelector=${selector}`)).json()).items;
  };
  const isReady = ({ metadata, status }) => !metadata.deletionTimestamp && status.containerStatuses?.[0].ready;
  return {
    kubectl,
    pods,
    urlOf: (service) => `${api}/services/${service}/proxy`,
    /** Waits until these roles have their new pods, and the old ones have gone. */
    async settled(...roles) {
      for (const role of roles) {
        await kubectl("rollout", "status", WORKLOADS[role], `--timeout=${PATIENCE_MS}ms`);
        await until(async () => (await sleep(200), (await pods(role)).every(isReady)), PATIENCE_MS);
      }
    },
  };
}

/** Makes the keys with the image, so that this machine needs no build. */
async function createKeys(t, kubectl) {
  const script = "cd /tmp && pricebuster keygen keys >/dev/null 2>&1 && cd keys && grep . *";
  await kubectl(
    "run",
    "keygen",
    "--image",
    PRICEBUSTER_IMAGE,
    "--restart=Never",
    "--command",
    "--",
    "sh",
    "-c",
    script,
  );
  await kubectl("wait", "pod/keygen", "--for=jsonpath={.status.phase}=Succeeded", `--timeout=${PATIENCE_MS}ms`);
  const lines = (await kubectl("logs", "keygen")).split("\n");
  const folder = tempFolder(t, Object.fromEntries(lines.map((line) => line.match(/^(.*?):(.*)$/).slice(1))));
  await kubectl("create", "secret", "generic", "pricebuster-keys", "--from-file", folder);
}

async function startPeer(kubectl) {
  await kubectl("create", "configmap", "peer", `--from-file=peer.mjs=${ROOT}/tests/deploy/cluster_peer.js`);
  const spec = {
    containers: [
      {
        name: "peer",
        image: NODE_IMAGE,
        command: ["node", "/peer/peer.mjs"],
        readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 2, timeoutSeconds: 5 },
        resources: { requests: { cpu: "100m" } },
        volumeMounts: [{ name: "script", mountPath: "/peer" }],
      },
    ],
    volumes: [{ name: "script", configMap: { name: "peer" } }],
  };
  await kubectl("run", "peer", "--image", NODE_IMAGE, "--overrides", JSON.stringify({ spec }));
  await kubectl("expose", "pod", "peer", "--port", "8080");
  await kubectl("wait", "pod/peer", "--for=condition=Ready", `--timeout=${PATIENCE_MS}ms`);
}

test("the Kubernetes deployment", async (t) => {
  const { kubectl, pods, urlOf, settled } = await openNamespace(t);
  const system = client(urlOf("pricebuster:http"));
  const watches = watchClient(system.url);
  const peer = async (path) => (await fetch(`${urlOf("peer:8080")}${path}`)).json();
  const eventually = (condition) => until(async () => (await sleep(200), condition()), PATIENCE_MS);
  const hasTwoOfEach = () =>
    eventually(async () => (await pods("worker")).length === 2 && (await pods("frontend")).length === 2);

  /** Makes a change, lets the searches go on for a while, and gives those that failed meanwhile. */
  async function failuresDuring(t, change) {
    const before = await peer("/report");
    await change();
    const { answered } = await peer("/report");
    await eventually(async () => (await peer("/report")).answered >= answered + 30);
    const after = await peer("/report");
    const failures = after.failures.slice(before.failures.length);
    t.diagnostic(`${after.answered - before.answered} searches answered, ${failures.length} failed`);
    return failures;
  }
  const failsNoSearch = (name, change) =>
    t.test(`${name} with no failed search`, async (t) => assert.deepEqual(await failuresDuring(t, change), []));

  async function restart(...roles) {
    await kubectl("rollout", "restart", ...roles.map((role) => WORKLOADS[role]));
    await settled(...roles);
  }

  async function kill(role) {
    const [{ metadata }] = await pods(role);
    // The session may end with the container, so its status says nothing.
    const command = role === "postgres" ? "kill -QUIT 1" : "kill -KILL $(cat /tmp/pid)";
    await run(t, "kubectl", ["--namespace", NAMESPACE, "exec", metadata.name, "--", "sh", "-c", command]);
    const find = async () => (await pods(role)).find((pod) => pod.metadata.uid === metadata.uid);
    await eventually(async () => (await find()).status.containerStatuses[0].restartCount > 0);
    // Then the pod goes too, so that it comes back at another address.
    await kubectl("delete", "pod", metadata.name, "--now");
    await eventually(async () => (await pods(role)).length === (["watcher", "postgres"].includes(role) ? 1 : 2));
    await settled(role);
  }

  await createKeys(t, kubectl);
  await t.test("starts from the base with only the image and the keys", async (t) => {
    const started = Date.now();
    await kubectl("apply", "-k", overlay(t, { images }));
    await eventually(async () => (await system.search({ q: "kettle" })).best);
    t.diagnostic(`the first search was answered after ${Date.now() - started} ms`);
    await hasTwoOfEach();
    await settled("broker", "worker", "frontend");
    for (const { metadata, spec } of await pods()) {
      const { containerPort } = spec.containers[0].ports.find(({ name }) => name === "metrics");
      const path = `/api/v1/namespaces/${NAMESPACE}/pods/${metadata.name}:${containerPort}/proxy/metrics`;
      assert.match(await kubectl("get", "--raw", path), /^pricebuster_/m);
    }
  });

  await startPeer(kubectl);
  await kubectl("create", "secret", "generic", "pricebuster-postgres", "--from-literal", "password=it's a $ecret/@%\\");
  // A StatefulSet cannot be given volumes later. The others go as well, as these pods' settings have no store.
  await kubectl("delete", "deployments,statefulsets", "--all", "--cascade=foreground");
  await kubectl("apply", "-k", withEverything(t, SETTINGS));
  await hasTwoOfEach();
  await settled(...Object.keys(WORKLOADS));
  const watch = await eventually(() =>
    watches.add({
      search: { q: "orbit x2", retailers: "live" },
      every_s: 3,
      channels: ["hook"],
      alert: { below: "250" },
    }),
  );
  await eventually(async () => (await watches.show(watch)).best);
  await peer("/start-searching");

  await failsNoSearch("scales up and down", async () => {
    for (const count of [3, 2]) {
      await kubectl("scale", WORKLOADS.worker, WORKLOADS.frontend, `--replicas=${count}`);
      await settled("worker", "frontend");
    }
  });

  await failsNoSearch("restarts the watcher as a price falls", async () => {
    await Promise.all([restart("watcher"), peer("/set-price?to=200")]);
    await eventually(async () => (await peer("/report")).alerts.length > 0);
  });
  for (const role of ["broker", "worker", "frontend", "postgres"])
    await failsNoSearch(`restarts the ${role} pods`, () => restart(role));
  await failsNoSearch("restarts every role at once, as an upgrade does,", () =>
    restart("broker", "worker", "frontend", "watcher"),
  );

  await failsNoSearch("takes up a changed configuration without a restart, and", async () => {
    const running = async () =>
      (await pods()).map(({ metadata, status }) => [metadata.uid, status.containerStatuses[0].restartCount]);
    const before = await running();
    const changes = { "retailers.live": { ...live, shipping: "1" }, "retailers.added": live };
    await kubectl("apply", "-k", withEverything(t, { ...SETTINGS, ...changes }));
    await eventually(async () => (await system.retailers()).added?.workers >= 2);
    await eventually(async () => (await watches.show(watch)).best.total.amount === "201.00");
    assert.ok((await system.search({ q: "mug", retailers: "added", deadline_ms: 20_000 })).best);
    assert.deepEqual(await running(), before);
  });

  for (const role of ["broker", "worker", "watcher", "postgres"])
    await failsNoSearch(`survives a killed ${role}`, () => kill(role));
  await t.test("answers again after a killed front end, whose open searches are lost", async (t) => {
    await failuresDuring(t, () => kill("frontend"));
    assert.deepEqual(await failuresDuring(t, () => {}), []);
  });

  await t.test("has alerted once throughout, and still checks the watch", async (t) => {
    await peer("/set-price?to=199");
    await eventually(async () => (await watches.show(watch)).best.price.amount === "199.00");
    const { alerts, slowestMs } = await peer("/report");
    t.diagnostic(`the slowest answer took ${slowestMs} ms`);
    assert.deepEqual(alerts, ["price.below"]);
    assert.equal((await watches.alerts()).length, 1);
  });
});
