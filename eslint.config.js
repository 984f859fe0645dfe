import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

// Imports point one way: a folder of the server imports none of those that are listed above it.
const layers = [["cli", "mcp"], ["panel"], ["tools"], ["road"], ["private"], ["policy", "view", "helper"]];

const sdk = { group: ["@modelcontextprotocol/*"], message: "Only server/mcp speaks MCP." };
const outside = { regex: "^(\\.\\./)+(test|scripts|bench)/", message: "The server stands alone." };
const restrict = (files, above, ...patterns) => ({
  files: [files],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          outside,
          ...patterns,
          ...above.map((folder) => ({
            regex: `^(\\.\\.?/)+${folder}/`,
            message: "Imports point one way; see CONTRIBUTING.md.",
          })),
        ],
      },
    ],
  },
});

export default defineConfig(
  globalIgnores(["dist", ".tools"]),
  js.configs.recommended,
  {
    // What tsconfig.json covers.
    files: ["{server,scripts,bench}/**/*.{ts,tsx,js}"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off",
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["test/**/*.ts", "*.config.ts"],
    extends: [ts.configs.recommended],
    rules: { "@typescript-eslint/no-explicit-any": "off" },
  },
  { files: ["test/fixtures/*.js"], rules: { "no-undef": "off" } },
  {
    files: ["helper-linux/halohand_helper/wayland/gnome/extension/*.js"],
    languageOptions: {
      globals: Object.fromEntries(
        ["global", "console", "setTimeout", "clearTimeout", "TextDecoder", "TextEncoder"].map((name) => [name, false]),
      ),
    },
  },
  restrict("server/**", [], sdk),
  layers.flatMap((layer, index) =>
    layer.map((folder) =>
      restrict(`server/${folder}/**`, layers.slice(0, index).flat(), ...(folder === "mcp" ? [] : [sdk])),
    ),
  ),
);
