import { relative } from "node:path";
import { ROOT, tempFolder, writeFiles } from "./system.js";

export const MANIFESTS = `${ROOT}/deploy/kubernetes`;

/** A folder with an overlay of the base, as a user would write it. `components` are names of optional components. */
export function overlay(t, { components = [], files = {}, ...fields }) {
  const folder = tempFolder(t, files);
  const base = relative(folder, MANIFESTS);
  const kustomization = {
    ...fields,
    resources: [base],
    components: components.map((name) => `${base}/components/${name}`),
  };
  writeFiles(folder, { "kustomization.yaml": JSON.stringify(kustomization) });
  return folder;
}
