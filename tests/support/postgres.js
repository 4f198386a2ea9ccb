import { execFileSync } from "node:child_process";
import { chownSync, readdirSync } from "node:fs";
import { defer, freePort, output, start, tempFolder } from "./system.js";
import { until } from "./wait.js";

export const PASSWORD = "pg-secret-4711";

/** Starts PostgreSQL from Debian's package. */
export async function startPostgres(t) {
  const bin = `/usr/lib/postgresql/${Math.max(...readdirSync("/usr/lib/postgresql").map(Number))}/bin`;
  const cwd = tempFolder(t, { password: PASSWORD });
  const options = { cwd };
  // It refuses to run as root.
  if (process.getuid() === 0) {
    [options.uid, options.gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "postgres"])));
    chownSync(cwd, options.uid, options.gid);
  }
  await output(
    t,
    `${bin}/initdb`,
    [
      "-D",
      "data",
      "-U",
      "prices",
      "-A",
      "scram-sha-256",
      "--pwfile",
      "password",
      "-E",
      "UTF8",
      "--no-locale",
      "--no-sync",
    ],
    options,
  );
  const port = await freePort();
  const server = start(
    t,
    `${bin}/postgres`,
    ["-D", "data", "-p", String(port), "-h", "127.0.0.1", "-k", "", "-F"],
    options,
  );
  defer(t, () => server.stop("SIGINT"));
  const url = `postgresql://prices:${PASSWORD}@127.0.0.1:${port}/postgres`;
  const sql = async (statement) => (await output(t, `${bin}/psql`, [url, "-XAtc", statement])).trim();
  await until(() => sql("select 1"));
  return { url, sql };
}
