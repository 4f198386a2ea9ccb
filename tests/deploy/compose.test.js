// Needs a Docker engine. It uses a project name and a port of its own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, chmodSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { client, priced, toToml } from "../support/deployment.js";
import { defer, freePort, output, ROOT, run, tempFolder } from "../support/system.js";
import { times, until } from "../support/wait.js";
import { watchClient } from "../support/watches.js";

test("the Compose deployment", async (t) => {
  const engine = await run(t, "sh", ["-c", "docker info && docker compose version"]);
  assert.equal(
    engine.status,
    0,
    `This test needs a Docker engine with Compose, and \`docker\` reaches none.\n${engine.stderr}`,
  );

  const listen = `127.0.0.1:${await freePort()}`;
  const project = `pricebuster-test-${process.pid}`;
  const network = `${project}_default`;
  const secrets = tempFolder(t, { shops: "SECRET_OF_SHOP=a$b${c} #d\n", api: "SECRET_OF_API=e$f\n" });
  const env = {
    PRICEBUSTER_LISTEN: listen,
    PRICEBUSTER_SECRETS: `${secrets}/shops`,
    PRICEBUSTER_FRONTEND_SECRETS: `${secrets}/api`,
  };
  const docker = async (...args) => (await output(t, "docker", args, { cwd: ROOT, env })).trim();
  const compose = (...args) => docker("compose", "-p", project, "-f", "deploy/compose.yaml", ...args);
  const containers = async (...services) =>
    JSON.parse(await docker("inspect", ...(await compose("ps", "-q", ...services)).split("\n")));
  const scale = (workers, frontends) =>
    compose(
      "up",
      "-d",
      "--wait",
      "--no-recreate",
      "--scale",
      `worker=${workers}`,
      "--scale",
      `frontend=${frontends}`,
      "worker",
      "frontend",
    );
  defer(t, () => compose("--profile", "solo", "--profile", "postgres", "down", "--volumes", "--timeout", "5"));

  const system = client(`http://${listen}`);
  const search = () =>
    system.search({ q: "orbit x2", retailers: "alder,dogwood,elm", max_age_s: 0, deadline_ms: 30_000 });
  const servesAgain = () => until(async () => (await search()).complete);

  async function underLoad(change) {
    let running = true;
    let answered = 0;
    const clients = times(4, async () => {
      for (; running; answered++) {
        const result = await search();
        assert.ok(result.complete && result.best, JSON.stringify(result.retailers));
      }
    });
    const changeThenGoOn = async () => {
      await change();
      const before = answered;
      await until(() => answered > before + 40);
    };
    await Promise.all([...clients, changeThenGoOn().finally(() => (running = false))]);
  }

  await compose("up", "-d", "--build");
  await servesAgain();

  await t.test("is healthy, unprivileged, and publishes one port", async () => {
    const all = await until(
      async () => (await containers()).every(({ State }) => State.Health.Status === "healthy") && containers(),
    );
    assert.equal(all.length, 6);
    for (const { Config, HostConfig } of all)
      assert.deepEqual([Config.User, HostConfig.ReadonlyRootfs], ["10001:10001", true]);
    assert.deepEqual(
      all.flatMap(({ HostConfig }) => Object.keys(HostConfig.PortBindings ?? {})),
      ["8080/tcp"],
    );
    assert.match(await compose("logs", "broker"), /curve=on/);
    assert.equal(
      await docker("run", "--rm", "--entrypoint", "sh", "pricebuster", "-c", "ls /keys; command -v gcc g++ cc; true"),
      "",
    );
  });

  await t.test("gives each role only its own keys and secrets, as they are written", async () => {
    const expected = {
      broker: ["broker.key", "frontend.pub", "worker.pub"],
      frontend: ["broker.pub", "frontend.key", "SECRET_OF_API=e$f"],
      watcher: ["broker.pub", "frontend.key", "SECRET_OF_API=e$f"],
      worker: ["broker.pub", "worker.key", "SECRET_OF_SHOP=a$b${c} #d"],
    };
    for (const [role, lines] of Object.entries(expected)) {
      const held = await compose("exec", "-T", role, "sh", "-c", "ls /keys; env | grep ^SECRET_OF; true");
      assert.deepEqual(held.split("\n"), lines, role);
    }
  });

  await t.test("keeps the state of broker and worker on volumes that they can write", async () => {
    for (const role of ["broker", "worker"]) {
      await compose("exec", "-T", role, "sh", "-c", 'touch "$PRICEBUSTER_STATE_DIR/kept"');
      await compose("run", "--rm", "--no-deps", "--entrypoint", "test", role, "-e", "/var/lib/pricebuster/kept");
    }
  });

  await t.test("checks a watch, and keeps it when front end and watcher are replaced", async () => {
    const api = watchClient(system.url);
    const watch = await api.add({ search: { q: "orbit x2", retailers: "alder" } });
    await until(async () => (await api.show(watch)).best);
    await compose("up", "-d", "--wait", "--no-deps", "--force-recreate", "frontend", "watcher");
    await until(async () => (await api.points(watch)).length > 0);
    await servesAgain();
  });

  await t.test("links every offer of the demo to a page that a browser can reach", async () => {
    const { examples } = await (await system.get("/page.json")).json();
    const results = await Promise.all(examples.map((q) => system.search({ q, deadline_ms: 30_000, limit: 200 })));
    const offers = results.flatMap((result) => result.offers);
    const oneOfEach = new Map(offers.map((offer) => [offer.retailer, offer]));
    assert.equal(oneOfEach.size, 8);
    for (const { url, title } of oneOfEach.values()) {
      assert.ok(url.startsWith(`${system.url}/demo-shop/`), url);
      assert.ok((await (await fetch(url)).text()).includes(title), url);
    }
  });

  await t.test("passes on the client's Host, and a body of 1 MiB", async () => {
    const answer = async (options, body) => {
      const [response] = await once(request(`http://${listen}/v1/retailers`, options).end(body), "response");
      return response.resume();
    };
    assert.equal((await answer({ headers: { Host: "rebound.example" } })).statusCode, 421);
    // nginx's own refusal would be a page of HTML.
    const posted = await answer({ method: "POST" }, Buffer.alloc(1 << 20));
    assert.match(posted.headers["content-type"], /problem\+json/);
  });

  await t.test("passes a stream on before its end", async () => {
    const response = await system.get("/v1/search/stream", {
      q: "nimbo tab 11",
      retailers: "alder,hazel",
      deadline_ms: 30_000,
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    assert.doesNotMatch((await reader.read()).value, /event: result/);
    await reader.cancel();
  });

  await t.test("scales up and down with no failed search", () =>
    underLoad(async () => {
      await scale(3, 2);
      await system.workersAre("elm", 3);
      for (const { Id } of await containers("frontend")) {
        const metrics = () =>
          docker(
            "exec",
            Id,
            "bash",
            "-c",
            "exec 3<>/dev/tcp/127.0.0.1/9100; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3",
          );
        await until(async () => /searches_total\{result="complete"\} [1-9]/.test(await metrics()));
      }
      await scale(2, 1);
      await system.workersAre("elm", 2);
    }),
  );

  await t.test("survives a killed worker", () =>
    underLoad(async () => {
      await docker("kill", (await containers("worker"))[0].Id);
      await system.workersAre("elm", 1);
      await scale(2, 1);
      await system.workersAre("elm", 2);
    }),
  );

  await t.test("survives a worker that is cut off, and takes it back", async () => {
    const [{ Id }] = await containers("worker");
    await underLoad(async () => {
      await docker("network", "disconnect", network, Id);
      await system.workersAre("elm", 1);
    });
    await docker("network", "connect", network, Id);
    await system.workersAre("elm", 2);
  });

  await t.test("finds a broker at a new address, and scales one retailer alone", async () => {
    const address = async () => (await containers("broker"))[0].NetworkSettings.Networks[network].IPAddress;
    const before = await address();
    await compose("rm", "--stop", "--force", "broker");
    // These take the address that has come free.
    await compose("--profile", "solo", "up", "-d", "--no-deps", "--scale", "solo-worker=3", "solo-worker");
    await compose("up", "-d", "--no-deps", "broker");
    assert.notEqual(await address(), before);
    await system.workersAre("fir", 5);
    await system.workersAre("elm", 2);
    await servesAgain();
  });

  await t.test("keeps watches in PostgreSQL, also when that is killed and replaced", async () => {
    appendFileSync(`${secrets}/api`, "DEMO_STORE=postgresql:///pricebuster\n");
    const up = (...args) => compose("--profile", "postgres", "up", "-d", "--wait", "--no-deps", ...args);
    await up("--build", "postgres");
    await up("frontend", "watcher");
    const api = watchClient(system.url);
    const watch = await until(() => api.add({ search: { q: "orbit x2", retailers: "alder" } }));
    await until(async () => (await api.show(watch)).best);
    await compose("kill", "postgres");
    await up("--force-recreate", "postgres");
    assert.equal(await compose("exec", "-T", "postgres", "psql", "-XAtc", "select id from watches"), watch.id);
    await until(async () => (await api.points(watch)).length > 0);
  });

  await t.test(
    "renders a page with the image that has Chromium",
    { skip: Boolean(process.env.SKIP_CHROMIUM) },
    async () => {
      // The page's title and price are not in its source, so only a script that ran can have made them.
      const script = `document.body.innerHTML = "<li><h2>Tin" + " Mug</h2><b>" + 25 / 2 + " EUR</b></li>"`;
      const folder = tempFolder(t, {
        "site/index.html": `<!doctype html><body><script>${script}</script>`,
        "pricebuster.toml": toToml({
          frontend: { web_root: "site" },
          "retailers.scripted": {
            kind: "html",
            url: "http://frontend:8080/index.html?q={query}",
            render: true,
            items: "//li",
            fields: { title: "h2", price: "b" },
            timeout_ms: 60_000,
          },
        }),
      });
      chmodSync(folder, 0o755);
      env.PRICEBUSTER_DIR = folder;
      await compose("--profile", "solo", "rm", "--stop", "--force", "solo-worker");
      await compose("-f", "deploy/compose.chromium.yaml", "up", "-d", "--build", "--no-deps", "worker");
      await compose("up", "-d", "--wait", "--no-deps", "frontend");
      await system.workersAre("scripted", 1);
      const result = await system.search({ q: "tin mug", retailers: "scripted", deadline_ms: 60_000 });
      assert.deepEqual(priced(result), ["Tin Mug 12.50"], JSON.stringify(result.retailers));
    },
  );
});
