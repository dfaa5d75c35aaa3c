import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "target", "test-results", ".vscode-test", "examples"]),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.{ts,mts}"], extends: [typescript.configs.recommended] },
  {
    files: ["extension/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // The core is loaded again after a trap, and heavy bundles only when needed.
    rules: { "@typescript-eslint/no-require-imports": ["error", { allow: ["^#core$", "^\\./[\\w-]+\\.js$"] }] },
  },
  {
    // These also run outside the editor.
    files: ["extension/{host,cli}/**"],
    rules: { "no-restricted-imports": ["error", "vscode"] },
  },
);
