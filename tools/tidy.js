// Runs clang-tidy on every source file of a build folder, in parallel. A file that passed is skipped until it,
// one of our headers that it includes, or the configuration changes.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { relative } from "node:path";
import { promisify } from "node:util";

const build = process.argv[2];
const passed = `${build}/tidy-passed`;

/** @param {string} file @param {Map<string, string>} texts @returns {Map<string, string>} */
function withIncludes(file, texts = new Map()) {
  if (texts.has(file)) return texts;
  const text = readFileSync(file, "utf8");
  texts.set(file, text);
  for (const [, included] of text.matchAll(/^#include "(.+)"/gm)) withIncludes(included, texts);
  return texts;
}

/** @param {string} file */
async function tidy(file) {
  const settings = [".clang-tidy", "tests/.clang-tidy"].map((name) => readFileSync(name, "utf8"));
  const digest = createHash("sha256")
    .update(JSON.stringify([settings, ...withIncludes(file)]))
    .digest("hex");
  if (existsSync(`${passed}/${digest}`)) return;
  try {
    await promisify(execFile)("clang-tidy-19", ["-p", build, "--quiet", file]);
    writeFileSync(`${passed}/${digest}`, "");
  } catch (error) {
    console.error(/** @type {{stdout?: string}} */ (error).stdout || error);
    process.exitCode = 1;
  }
}

/** @type {{file: string}[]} */
const commands = JSON.parse(readFileSync(`${build}/compile_commands.json`, "utf8"));
const files = [...new Set(commands.map(({ file }) => relative(".", file)))].filter((file) =>
  /^(common|proto|services|tests|tools)\//.test(file),
);
if (files.length === 0) throw new Error(`${build} lists no source files`);
mkdirSync(passed, { recursive: true });
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let file = files.pop(); file; file = files.pop()) await tidy(file);
  }),
);
