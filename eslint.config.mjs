import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// An empty or relative HOME makes os.homedir() a path in the workspace.
const HOME_ADVICE = "Use homeFolder() from host/places.ts.";

function forbidImports(part, patterns) {
  return { files: [`extension/${part}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  globalIgnores(["dist", "target", "test-results", ".vscode-test", "examples"]),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.{ts,mts}"], extends: [typescript.configs.recommended] },
  {
    files: ["extension/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // The core is loaded again after a trap, and heavy bundles and modules only when needed.
    rules: {
      "@typescript-eslint/no-require-imports": [
        "error",
        { allow: ["^#(core|triage)$", "^node:", "^\\./[\\w-]+\\.js$"] },
      ],
    },
  },
  // Imports point one way, and only the editor's part runs in the editor.
  forbidImports("host", ["vscode", "**/editor/**", "**/cli/**"]),
  forbidImports("cli", ["vscode", "**/editor/**"]),
  forbidImports("editor", ["**/cli/**"]),
  {
    files: ["extension/**/*.ts"],
    ignores: ["extension/host/places.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "Identifier[name='homedir']", message: HOME_ADVICE },
        { selector: "MemberExpression[property.name=/^(HOME|USERPROFILE)$/]", message: HOME_ADVICE },
      ],
    },
  },
);
