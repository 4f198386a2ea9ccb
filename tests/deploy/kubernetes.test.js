// A real API server validates and stores the manifests. It has no nodes; cluster.test.js runs the pods.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { MANIFESTS, overlay } from "../support/kustomize.js";
import { defer, freePort, output, PRICEBUSTER, ROOT, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

const BIN = `${ROOT}/build-kubernetes/bin`;

async function startApiServer(t) {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });
  const cwd = tempFolder(t, { key, tokens: "test-token,admin,admin,system:masters\n", config: "" });
  const [store, peer, port] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
    await freePort(),
  ];
  start(
    t,
    `${BIN}/etcd`,
    ["--listen-client-urls", store, "--advertise-client-urls", store, "--listen-peer-urls", peer, "--unsafe-no-fsync"],
    { cwd },
  );
  const flags = `--etcd-servers ${store} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port ${port} --cert-dir certs
    --endpoint-reconciler-type none --service-cluster-ip-range 192.0.2.0/24 --token-auth-file tokens --authorization-mode RBAC
    --service-account-key-file key --service-account-signing-key-file key --service-account-issuer https://localhost`;
  const server = start(t, `${BIN}/kube-apiserver`, flags.split(/\s+/), { cwd });
  defer(t, () => server.stop("SIGKILL"));
  const access = [
    "--kubeconfig",
    "config",
    "--cache-dir",
    "cache",
    "--server",
    `https://127.0.0.1:${port}`,
    "--certificate-authority",
    "certs/apiserver.crt",
    "--token",
    "test-token",
  ];
  const kubectl = (...args) => output(t, `${BIN}/kubectl`, [...access, "--namespace", "prices", ...args], { cwd });
  await until(() => kubectl("get", "--raw", "/readyz"));
  return kubectl;
}

test("the manifests pass strict validation and the restricted pod security level", async (t) => {
  const kubectl = await startApiServer(t);
  const keys = tempFolder(t);
  await output(t, PRICEBUSTER, ["keygen", keys]);
  await kubectl("create", "namespace", "prices");
  await kubectl("label", "namespace", "prices", "pod-security.kubernetes.io/warn=restricted");
  await kubectl("create", "secret", "generic", "pricebuster-keys", "--from-file", keys);
  const apply = (folder, ...flags) =>
    kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", folder, ...flags);
  await apply(MANIFESTS, "--dry-run=server");
  await apply(overlay(t, { components: ["watcher"] }), "--dry-run=server");
  await apply(overlay(t, { components: ["broker-volumes", "worker-volume", "watcher-with-postgres"] }));

  const get = async (what) => JSON.parse(await kubectl("get", what, "-o", "json"));
  const secret = await get("secret/pricebuster-keys");
  const { items } = await get("deployments,statefulsets");
  const workloads = items.filter(({ metadata }) => metadata.name !== "pricebuster-postgres");
  assert.equal(workloads.length, 4);
  for (const { spec } of workloads) {
    const {
      containers: [container],
      volumes,
    } = spec.template.spec;
    const role = container.args[0] === "watcher" ? "frontend" : container.args[0];
    assert.equal(container.ports.find(({ name }) => name === "metrics").containerPort, 9100);
    // An unknown flag would be refused before the missing file is noticed.
    const started = start(t, PRICEBUSTER, [...container.args, "--config", "absent.toml"]);
    await started.exited;
    assert.match(started.stderr, /absent\.toml/);
    const mounted = volumes.find(({ name }) => name === "keys").secret.items.map(({ key }) => key);
    assert.ok(mounted.every((name) => name in secret.data));
    assert.deepEqual(
      mounted.filter((name) => name.endsWith(".key")),
      [`${role}.key`],
    );
    assert.deepEqual(
      (container.envFrom ?? []).map(({ secretRef }) => secretRef.name),
      { broker: [], frontend: ["pricebuster-frontend-secrets"], worker: ["pricebuster-secrets"] }[role],
    );
    await kubectl("get", "configmap", volumes.find(({ name }) => name === "config").configMap.name);
  }
});
