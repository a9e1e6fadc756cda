import js from "@eslint/js";
import globals from "globals";

// These are properties of `window`, so no-undef would miss a forgotten declaration of one.
const CONFUSABLE = ["close", "closed", "event", "find", "focus", "frames", "length", "name", "open", "origin",
  "parent", "print", "screen", "scroll", "self", "status", "stop"];

export default [
  { ignores: [".*/", "!.ci/", "dist/", "rendler-runs/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 110],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // Not no-unused-expressions: a script for a page is one function expression, which Python calls.
    },
  },
  {
    files: ["**/*.js"],
    ignores: ["benchmarks/speed/playwright.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-restricted-globals": ["error", ...CONFUSABLE],
    },
  },
  {
    files: ["benchmarks/speed/playwright.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  { files: ["tests/**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["benchmarks/browsers/sites/sources/**/*.{js,jsx}"],
    languageOptions: {
      sourceType: "module",
      globals: globals.browser,
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
    // ESLint 9 does not count a component's use in JSX.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]", argsIgnorePattern: "^[A-Z_]" }] },
  },
  {
    files: ["rendler/browser/scripts/firefox/prefs.js"],
    languageOptions: { globals: { user_pref: "readonly", PROXY_PORT: "readonly" } },
  },
  {
    files: ["rendler/browser/scripts/webkit/*.js"],
    languageOptions: { globals: { webkit: "readonly" } },
  },
];
