import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", "build-*", ".deps"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { ignores: ["services/frontend/web/**"], languageOptions: { globals: globals.node } },
  { files: ["services/frontend/web/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];
