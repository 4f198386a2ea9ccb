import js from "@eslint/js";
import globals from "globals";

// The tests and tools run on Debian 12's Node.js, which is version 18.
const message = "Node.js 18 lacks it.";
const newerThanNode18 = [
  ...["toSorted", "toReversed", "toSpliced", "with", "isWellFormed"].map((property) => ({ property, message })),
  ...["Object.groupBy", "Map.groupBy", "Promise.withResolvers", "Array.fromAsync", "AbortSignal.any"]
    .map((name) => name.split("."))
    .map(([object, property]) => ({ object, property, message })),
];

export default [
  { ignores: ["build", "build-*", ".deps"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    ignores: ["services/frontend/web/**"],
    languageOptions: { globals: globals.node },
    rules: {
      "no-restricted-properties": ["error", ...newerThanNode18],
      "no-restricted-syntax": ["error", { selector: "[object.type=MetaProperty][property.name!=url]", message }],
    },
  },
  { files: ["services/frontend/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];
