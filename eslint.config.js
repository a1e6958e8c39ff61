import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";
import { noFolderCircles } from "./scripts/lint/no-folder-circles.js";

const LAYERS = ["core", "formats", "judges", "demo", "client", "platform", "server", "api", "cli"];
const DATABASE = {
  group: ["@prisma/*", "pg", "@/lib/platform/generated/*"],
  message: "Only server and platform touch the database.",
};
const NO_IO = { group: ["node:fs", "node:fs/*", "node:net", "node:child_process"], message: "This layer does no I/O." };
const NO_NODE = { group: ["node:*"], message: "This layer runs in the browser." };
const NO_SCREENS = { group: ["@/app/*", "@/components/*"], message: "lib/ holds no screens." };
const NO_APP = {
  group: ["next/*", "@tanstack/react-query", "@/app/*"],
  message: "The HTML report renders this outside the app.",
};
const NO_UNDEFINED = {
  selector:
    ":matches(JSXText[value=/undefined/i], TemplateElement[value.raw=/undefined/i], :not(BinaryExpression) > Literal[value=/undefined/i])",
  message: "To a reader, this word looks like a crash. Show a dash, with the reason.",
};
// `tribunal report` shares its words and views with the app.
const REPORT_WRITERS = "lib/cli/report/**";

/** Imports point one way: `files` may import only the named layers of lib/. */
function layer(files, allowed, ...more) {
  const banned = LAYERS.filter((name) => !allowed.includes(name)).map((name) => `@/lib/${name}/*`);
  const patterns = [
    { group: ["../*"], message: "Import other folders through @/, so that the layers can be checked." },
    ...(banned.length ? [{ group: banned, message: `This layer may import only: ${allowed.join(", ")}.` }] : []),
    ...(files.startsWith("lib/") && files !== REPORT_WRITERS ? [NO_SCREENS] : []),
    ...more,
  ];
  return {
    files: [files],
    ignores: ["**/*.test.ts", "**/testing/**"],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
}

export default tseslint.config(
  { ignores: [".next*/", "dist/", ".tribunal/", "lib/platform/generated/", "next-env.d.ts", "test-results/"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ["error", "smart"],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["lib/{cli,server,formats}/**"],
    ignores: ["**/*.test.ts", "**/testing/**"],
    rules: { "no-restricted-syntax": ["error", NO_UNDEFINED] },
  },
  // The type checker does not read tests, so nothing else would find a name that one forgot to import.
  { files: ["**/*.{test,spec}.ts", "**/testing/**", "e2e/**", "bench/**"], rules: { "no-undef": "error" } },
  {
    files: ["{app,components}/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Trace text is hostile: render it as text.",
        },
        NO_UNDEFINED,
      ],
    },
  },
  {
    files: ["{lib,components}/**/*.{ts,tsx}"],
    plugins: { local: { rules: { "no-folder-circles": noFolderCircles(import.meta.dirname, ["lib", "components"]) } } },
    rules: { "local/no-folder-circles": "error" },
  },
  {
    files: ["{app,lib}/**/*.ts"],
    ignores: ["lib/platform/db/sql.ts", "**/*.test.ts", "**/testing/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["$queryRaw", "$queryRawUnsafe", "$executeRaw", "$executeRawUnsafe"].map((property) => ({
          property,
          message: "Use queryRows or execute from lib/platform/db/sql, so that the rows are checked.",
        })),
      ],
    },
  },
  layer("lib/core/**", ["core"], DATABASE, NO_NODE),
  layer("lib/formats/**", ["core", "formats"], DATABASE, NO_IO),
  // A guard model is trained on the very text that judges are given.
  layer("lib/formats/exports/releases/chat.ts", ["core", "formats", "judges"], DATABASE, NO_IO),
  layer("lib/judges/**", ["core", "judges"], DATABASE, NO_IO),
  layer("lib/demo/**", ["core", "demo"], DATABASE, NO_IO),
  layer("lib/client/**", ["core", "client"], DATABASE, NO_NODE),
  // The client's types come from the route list. A type import leaves no server code in the browser's bundle.
  {
    files: ["lib/client/types.ts"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ group: ["*"], allowTypeImports: true }] }],
      "@typescript-eslint/no-import-type-side-effects": "error",
    },
  },
  layer("lib/platform/**", ["core", "platform"]),
  layer("lib/server/**", ["core", "formats", "judges", "demo", "platform", "server"]),
  layer("lib/api/**", ["core", "judges", "platform", "server", "api"], DATABASE),
  layer("lib/cli/**", LAYERS, DATABASE),
  layer(REPORT_WRITERS, LAYERS, DATABASE, NO_APP),
  layer("components/**", ["core", "client"], DATABASE, NO_NODE),
  layer("components/{charts/*,calibration/*/view.tsx}", ["core", "client"], DATABASE, NO_NODE, NO_APP),
  layer("app/**", ["core", "platform", "server"], DATABASE),
);
