// Folders, ports and processes that last as long as one test. `t` is anything with node:test's `after`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PRICEBUSTER = process.env.PRICEBUSTER ?? join(ROOT, "build/pricebuster");

const cleanups = new WeakMap();

/** Like `t.after`, but in reverse order, and a step that fails does not stop the rest. */
export function defer(t, step) {
  if (!cleanups.has(t)) {
    cleanups.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const each of cleanups.get(t).reverse())
        await Promise.resolve()
          .then(each)
          .catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }
  cleanups.get(t).push(step);
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export function tempFolder(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "pricebuster-"));
  defer(t, () => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

const handedOut = new Set();

/** Below the range of outgoing connections, so that none takes it while its server is down. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 32_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    const server = createServer().listen(port, "127.0.0.1");
    if (await once(server, "listening").catch(() => false)) {
      await new Promise((resolve) => server.close(resolve));
      return port;
    }
  }
}

/** Starts a process. `exited` resolves to its status, or the signal that ended it. */
export function start(t, command, args, options = {}) {
  const child = spawn(command, args, {
    stdio: ["ignore", "pipe", "pipe"],
    ...options,
    env: { ...process.env, ...options.env },
  });
  const running = { pid: child.pid, stdin: child.stdin, stdout: "", stderr: "", signal: (name) => child.kill(name) };
  child.stdout.setEncoding("utf8").on("data", (text) => (running.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (running.stderr += text));
  running.exited = once(child, "close").then(([status, signal]) => status ?? signal);
  running.stop = (signal = "SIGTERM") => (child.kill(signal), running.exited);
  defer(t, async () => {
    child.kill("SIGCONT");
    const impatience = setTimeout(() => child.kill("SIGKILL"), 20_000);
    const status = await running.stop();
    clearTimeout(impatience);
    assert.doesNotMatch(running.stderr, /Sanitizer|runtime error:/);
    assert.ok(!["SIGSEGV", "SIGABRT"].includes(status), `${args[0]} crashed:\n${running.stderr}`);
  });
  return running;
}

/** Runs a process to its end. */
export async function run(t, command, args, options) {
  const running = start(t, command, args, options);
  const status = await running.exited;
  return { status, stdout: running.stdout, stderr: running.stderr };
}

/** Runs a process that has to succeed, and returns what it printed. */
export async function output(t, command, args, options) {
  const { status, stdout, stderr } = await run(t, command, args, options);
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout.slice(-3000)}${stderr.slice(-3000)}`);
  return stdout;
}

export const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);

export const commandOf = (pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");

export function isAlive(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}
