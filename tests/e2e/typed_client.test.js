import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createConfig, lintFromString } from "@redocly/openapi-core";
import openapiTS, { astToString } from "openapi-typescript";
import { deploy, feed } from "../support/deployment.js";
import { output } from "../support/system.js";

const modules = fileURLToPath(new URL("../../node_modules", import.meta.url));

const CLIENT = `
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

export async function totals(baseUrl: string): Promise<string[]> {
  const client = createClient<paths>({ baseUrl });
  const { data } = await client.GET("/v1/search", { params: { query: { q: "kettle", retailers: ["a", "b"] } } });
  if (!data?.best) throw new Error("no winner");
  const reasons: string[] = data.others.map((offer) => offer.reason);
  const many = await client.POST("/v1/searches", { body: { searches: [{ ref: "k", q: "kettle" }], retailers: ["a"] } });
  const amounts = (many.data?.results ?? []).map((each) => ("error" in each ? each.error.detail : each.offers[0].total.amount));
  return [data.best.total.amount, ...reasons, ...amounts];
}
`;

test("the API's description passes Redocly's rules, and a client generated from it compiles and runs", async (t) => {
  const system = await deploy(t, {
    files: {
      "a.csv": "title,price\nKettle,30\nKettle (used),9\n",
      "b.csv": "title,price\nKettle,20\n",
      "c.csv": "title,price\nKettle,10\n",
    },
    retailers: { a: feed("a.csv"), b: feed("b.csv"), c: feed("c.csv") },
  });
  const source = await (await system.get("/openapi.yaml")).text();
  const problems = await lintFromString({ source, config: await createConfig({ extends: ["recommended"] }) });
  const errors = problems.filter(({ severity }) => severity === "error");
  assert.deepEqual(
    errors.map(({ message, location }) => `${location[0].pointer}: ${message}`),
    [],
  );

  system.write({
    "api.ts": astToString(await openapiTS(source)),
    "client.ts": CLIENT,
    "package.json": '{"type":"module"}',
  });
  symlinkSync(modules, `${system.folder}/node_modules`);
  const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "--types", "node"];
  await output(t, process.execPath, [`${modules}/typescript/bin/tsc`, ...flags, "client.ts"], { cwd: system.folder });
  const { totals } = await import(`${system.folder}/client.js`);
  assert.deepEqual(await totals(system.url), ["20.00", "condition", "30.00"]);
});
