// Runs clang-tidy: node tools/tidy.js BUILD-FOLDER [FILE...]. Without FILEs, it checks every source of the build.
//
// Most of clang-tidy's time goes into the standard headers, so the sources of each unity batch are checked together.
// They are pasted into one file, since the analyzer and some checks skip whatever is merely included.
// A source that passed is skipped, in every checkout, until it, a header of ours, its flags or the checks change.
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { dirname, relative, resolve } from "node:path";

/** @typedef {{directory: string, command: string, file: string}} Command An entry of compile_commands.json. */
/** @typedef {{path: string, texts: Map<string, string>, record: string}} Source `record` exists once it has passed. */
/** @typedef {{command: Command, sources: Source[]}} Batch */

const TIDY = "clang-tidy-19";
const SETTINGS = [".clang-tidy", "tests/.clang-tidy"];
const records = `${process.env.XDG_CACHE_HOME || `${homedir()}/.cache`}/pricebuster/tidy-passed`;
const checks = [execFileSync(TIDY, ["--version"]).toString(), ...SETTINGS.map((path) => readFileSync(path, "utf8"))];

/**
 * The text of a file, and of every header of ours that it reaches.
 * @param {string} path @param {Map<string, string>} texts @returns {Map<string, string>}
 */
function withIncludes(path, texts = new Map()) {
  if (texts.has(path)) return texts;
  const text = readFileSync(path, "utf8");
  texts.set(path, text);
  for (const [, included] of text.matchAll(/^#include "(.+)"/gm)) withIncludes(included, texts);
  return texts;
}

/** @param {Command} command @returns {Batch} */
function batchOf(command) {
  const paths = command.file.includes("/Unity/")
    ? Array.from(readFileSync(command.file, "utf8").matchAll(/^#include "(.+)"/gm), ([, path]) => path)
    : [command.file];
  const flags = command.command.match(/ -(D|std=)\S+/g);
  const sources = paths
    .map((path) => relative(".", path))
    .filter((path) => /^(common|proto|services|tests|tools)\//.test(path))
    .map((path) => {
      const texts = withIncludes(path);
      const digest = createHash("sha256").update(JSON.stringify([checks, flags, ...texts]));
      return { path, texts, record: `${records}/${digest.digest("hex")}` };
    });
  return { command, sources };
}

/**
 * Turns a line of the pasted file back into a source's path and line.
 * @param {Source[]} sources @param {number} line
 */
function origin(sources, line) {
  for (const { path, texts } of sources) {
    const length = (texts.get(path) ?? "").split("\n").length;
    if (line <= length) return `${path}:${line}`;
    line -= length;
  }
  throw new Error("clang-tidy named a line past the end of the batch");
}

/** @param {Batch} batch @param {string} scratch A folder that mirrors the project's, so that the same settings apply. */
async function tidy({ command, sources }, scratch) {
  const folder = mkdtempSync(`${scratch}/${sources[0].path.startsWith("tests/") ? "tests/" : ""}batch-`);
  const pasted = `${folder}/batch.cpp`;
  writeFileSync(pasted, sources.map(({ path, texts }) => texts.get(path)).join("\n"));
  const entry = { ...command, command: command.command.replace(command.file, pasted), file: pasted };
  writeFileSync(`${folder}/compile_commands.json`, JSON.stringify([entry]));

  /** @type {{error: Error | null, stdout: string}} */
  const { error, stdout } = await new Promise((done) =>
    execFile(TIDY, ["-p", folder, "--quiet", pasted], { maxBuffer: Infinity }, (error, stdout) =>
      done({ error, stdout }),
    ),
  );
  const report = stdout
    .replace(/^.*\/batch\.cpp:(\d+)/gm, (_, line) => origin(sources, Number(line)))
    .replaceAll(`${resolve(".")}/`, "");
  if (error) {
    console.error(report || error);
    process.exitCode = 1;
  }

  // The rest of a batch has passed only if it compiled and every finding is known to be another source's.
  const blamed = Array.from(report.matchAll(/^(\S+?):\d+:\d+: error:/gm), ([, path]) => path);
  const explained = blamed.length > 0 && blamed.every((path) => sources.some(({ texts }) => texts.has(path)));
  if (error && (!explained || report.includes("[clang-diagnostic-error]"))) return;
  for (const { texts, record } of sources) {
    if (!blamed.some((path) => texts.has(path))) writeFileSync(record, "");
  }
}

const [build, ...named] = process.argv.slice(2);
/** @type {Command[]} */
const commands = JSON.parse(readFileSync(`${build}/compile_commands.json`, "utf8"));
const batches = commands.map(batchOf);
const known = batches.flatMap(({ sources }) => sources.map(({ path }) => path));
const wanted = named.length > 0 ? named.map((path) => relative(".", path)) : known;
const unknown = wanted.filter((path) => !known.includes(path));
if (wanted.length === 0 || unknown.length > 0)
  throw new Error(`${build} does not compile ${unknown.join(", ") || "anything"}`);

const due = batches
  .map(({ command, sources }) => ({
    command,
    sources: sources.filter(({ path, record }) => wanted.includes(path) && !existsSync(record)),
  }))
  .filter(({ sources }) => sources.length > 0)
  .sort((a, b) => a.sources.length - b.sources.length);
console.log(`clang-tidy: ${due.flatMap(({ sources }) => sources).length} of ${wanted.length} sources need checking`);

mkdirSync(records, { recursive: true });
const scratch = mkdtempSync(resolve(build, "tidy-"));
for (const path of SETTINGS) {
  mkdirSync(dirname(`${scratch}/${path}`), { recursive: true });
  copyFileSync(path, `${scratch}/${path}`);
}
// The largest batches go first, so that the cores finish together.
await Promise.all(
  Array.from({ length: Number(process.env.JOBS) || availableParallelism() }, async () => {
    for (let batch = due.pop(); batch; batch = due.pop()) await tidy(batch, scratch);
  }),
);
rmSync(scratch, { recursive: true });
