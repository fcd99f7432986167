import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/**", "scripts/**", "examples/**"], languageOptions: { globals: globals.node } },
];
