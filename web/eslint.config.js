import js from "@eslint/js";
import globals from "globals";

// The host is Chromium 66. The syntax level here, and the library level in tsconfig.json, hold the pages to it.
const NOT_IN_CHROMIUM_66 = ["replaceChildren", "toggleAttribute", "getAnimations", "roundRect", "addTransceiver"];

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2018, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-restricted-globals": ["error", "globalThis", "queueMicrotask", "structuredClone", "event", "name"],
      "no-restricted-properties": ["error", ...NOT_IN_CHROMIUM_66.map((property) => ({ property }))],
    },
  },
];
