import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { client } from "../support/deployment.js";
import { freePort, output, ROOT, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";

test("the Debian package runs a search outside the checkout", async (t) => {
  const cwd = tempFolder(t);
  await output(t, "cpack", ["--config", `${ROOT}/build/CPackConfig.cmake`, "-B", cwd], { cwd });
  const deb = readdirSync(cwd).find((name) => name.endsWith(".deb"));
  const field = async (name) => (await output(t, "dpkg-deb", ["--field", deb, name], { cwd })).trim();
  await output(t, "dpkg-deb", ["--extract", deb, "root"], { cwd });

  assert.match(
    await output(t, "dpkg-deb", ["--contents", deb], { cwd }),
    /^-rw------- root\/root .*\/etc\/pricebuster\/secrets\.env$/m,
  );

  // libspdlog is required by a virtual name, which adds the version of libfmt.
  const depends = (await field("Depends")).split(", ").map((entry) => entry.split(/ |-fmt/)[0]);
  const listed = readFileSync(`${ROOT}/deploy/packages/runtime.txt`, "utf8").trim().split("\n");
  assert.deepEqual(depends.filter((name) => !/^lib(c6|gcc-s1|stdc\+\+6)$/.test(name)).sort(), listed);

  const unit = readFileSync(`${cwd}/root/lib/systemd/system/pricebuster.service`, "utf8");
  const [program, ...args] = unit
    .match(/^ExecStart=(.*)/m)[1]
    .split(" ")
    .map((word) => word.replace(/^\//, `${cwd}/root/`));
  assert.equal((await output(t, program, ["--version"])).trim(), `${await field("Package")} ${await field("Version")}`);
  assert.match(await output(t, program, ["preset", "ebay"], { cwd }), /itemSummaries/);

  const listen = `127.0.0.1:${await freePort()}`;
  start(t, program, [...args, "--listen", listen, "--broker", `tcp://127.0.0.1:${await freePort()}`], { cwd });
  const system = client(`http://${listen}`);
  await until(async () => (await system.search({ q: "kettle" })).best);
  assert.match(await (await system.get("/")).text(), /<title>Price Buster/);
});

test("cmake --install keeps to its prefix", async (t) => {
  const prefix = tempFolder(t);
  const installed = (await output(t, "cmake", ["--install", `${ROOT}/build`, "--prefix", prefix])).match(
    /Installing: .*/g,
  );
  assert.ok(installed.every((line) => line.includes(prefix)));
  assert.ok(existsSync(`${prefix}/bin/pricebuster`));
});
