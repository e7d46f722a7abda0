import js from "@eslint/js";
import globals from "globals";

const fromLoader = { canvas: "readonly", importObject: "readonly", load: "readonly" };

export default [
  js.configs.recommended,
  { files: ["start.js"], languageOptions: { sourceType: "script", globals: { ...globals.browser, ...fromLoader } } },
  { files: ["*.mjs"], languageOptions: { globals: globals.node } },
];
