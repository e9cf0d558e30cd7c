// Paths are relative to the repository's root, where `make lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/node_modules/", ".cache/", "bin/", "**/*.d.ts"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "array-callback-return": "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-self-compare": "error",
      "no-throw-literal": "error",
      "no-unmodified-loop-condition": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    ignores: ["browsermgr/pagejs/**", "server/internal/ui/**"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["browsermgr/supervisor/**"],
    languageOptions: { sourceType: "commonjs" },
  },
  {
    // Scripts of tests and benchmarks hand functions to pages.
    files: ["testdata/**", "e2e/**", "bench/**", "server/internal/ui/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["browsermgr/pagejs/**"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // These run a caller's script, and throw plain strings as their reasons.
    files: ["browsermgr/pagejs/{evaluate,prelude,serialize}.js"],
    rules: { "no-eval": "off", "no-throw-literal": "off" },
  },
  {
    // The runtime's files are joined into one scope. ESLint sees them one at a
    // time, so it is tsc that checks the names they share.
    files: ["browsermgr/pagejs/runtime/**"],
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
