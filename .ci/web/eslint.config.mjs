import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    // The exporter calls these helpers, and defines the fixed sets.
    files: ["engine/src/criteria/javascript/helpers.js"],
    languageOptions: { globals: { board: "readonly", e5: "readonly" } },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
