// Patterns are relative to the repository's root, where `.ci/lint-others` runs eslint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["harness/viewer/**"], languageOptions: { globals: globals.node } },
  // A browser test runs in Node, and hands functions to the page.
  {
    files: ["harness/viewer/**/*.{js,mjs}", "harness/tests/browser/**/*.{js,mjs}"],
    languageOptions: { globals: globals.browser },
  },
];
