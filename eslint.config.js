import { readdirSync } from "node:fs";
import js from "@eslint/js";
import next from "@next/eslint-plugin-next";
import { defineConfig, globalIgnores } from "eslint/config";
import importX from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import tseslint from "typescript-eslint";
import { noImportCycles } from "./scripts/no-import-cycles.js";

/** A layer may import only from those after it. */
const LAYERS = [
  "app",
  "components",
  "lib/actions",
  "lib/cli",
  "lib/library",
  "lib/server",
  "lib/suite",
  "lib/worker",
  "lib/services",
  "lib/platform",
  "lib/engine",
  "lib/files",
  "lib/core",
];

/** A folder of lib/services may import only from those after it, and from the files beside the folders. */
const SERVICES = [
  "home",
  "comments",
  "sample",
  "backup",
  "secret",
  "people",
  "playground",
  "releases",
  "compare",
  "erasure",
  "retention",
  "deletion",
  "monitors",
  "themes",
  "calibration",
  "connections",
  "suite-uploads",
  "reviews",
  "runners",
  "bundles",
  "grading",
  "launching",
  "running",
  "results",
  "ingest",
  "browsing",
  "attempts",
  "scores",
  "traces",
  "evaluators",
  "labels",
  "agents",
  "endpoints",
  "spend",
  "webhooks",
  "experiments",
  "datasets",
  "uploads",
  "attachments",
  "archive",
  "audit",
];

/** Each of `places` may import from none before it. */
const inOrder = (places, message) =>
  places.slice(1).map((target, index) => ({ target, from: places.slice(0, index + 1), message }));

const serviceFiles = readdirSync(new URL("lib/services", import.meta.url))
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `lib/services/${name}`);

const zones = [
  ...inOrder(LAYERS, "Imports point down the list of layers in docs/architecture.md."),
  ...inOrder(
    [...SERVICES.map((name) => `lib/services/${name}`), serviceFiles],
    "Imports point down the list of services in eslint.config.js.",
  ),
  {
    target: "components",
    from: "lib",
    except: ["actions", "core"],
    message: "From lib/, components use only actions and core.",
  },
  {
    target: ["app", "lib/actions"],
    from: "lib/platform",
    message: "Only services reach the database. Call one.",
  },
];

// Spans share the names "model" and "tool", so those count only where the object's name shows what has the kind.
const KIND_NAME =
  "/^(openai|azure|anthropic|google|bedrock|vertex|openrouter|groq|mistral|xai|ollama|http|recorded|local|module|command|assertion|judge|similarity)$/";
const KIND_HOLDER = "/^(config|settings|agent|connection|endpoint)$/";

const kindTests = [
  `BinaryExpression[right.value=${KIND_NAME}]:matches([left.name='kind'], [left.property.name='kind'])`,
  `BinaryExpression[right.value=${KIND_NAME}][left.expression.property.name='kind']`,
  ...[
    "BinaryExpression[right.type='Literal']",
    "BinaryExpression[right.type='Literal'] > ChainExpression",
    "SwitchStatement",
  ].map(
    (test) =>
      `${test} > MemberExpression[property.name='kind']:matches([object.name=${KIND_HOLDER}], [object.property.name=${KIND_HOLDER}])`,
  ),
].map((selector) => ({
  selector,
  message: "Ask the kind's description for an ability, in place of its name.",
}));

const packedLines = [
  { selector: "ObjectExpression > SpreadElement > ObjectExpression", message: "Write these fields out." },
];

export default defineConfig(
  globalIgnores([".next", "dist", "test-results", "lib/**/generated", "next-env.d.ts"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    plugins: { "import-x": importX },
    settings: { "import-x/resolver": { typescript: true }, "import-x/internal-regex": "^@/" },
    rules: {
      eqeqeq: "error",
      // The type checker knows the globals.
      "no-undef": "off",
      "@typescript-eslint/no-unused-vars": [
        "error",
        { ignoreRestSiblings: true, argsIgnorePattern: "^_", varsIgnorePattern: "^_$" },
      ],
      "@typescript-eslint/no-invalid-void-type": "off",
      "import-x/no-restricted-paths": ["error", { zones }],
      "import-x/no-duplicates": "error",
      "import-x/order": [
        "error",
        { groups: ["builtin", "external", "internal", "parent", "sibling"], alphabetize: { order: "asc" } },
      ],
    },
  },
  {
    files: ["lib/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-floating-promises": "error" },
  },
  {
    // lib/platform/terminal.ts and the log keep users' text from acting as commands.
    files: ["lib/**"],
    rules: {
      "no-console": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression[object.object.name='process'][property.name='write']",
          message: "Print through lib/platform/terminal.ts.",
        },
        ...kindTests,
        ...packedLines,
      ],
    },
  },
  {
    files: ["app/**", "components/**"],
    rules: { "no-restricted-syntax": ["error", ...kindTests, ...packedLines] },
  },
  {
    files: ["lib/services/*/**"],
    ignores: SERVICES.map((name) => `lib/services/${name}/**`),
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "Program",
          message: "Give this folder a place in the list of services in eslint.config.js.",
        },
      ],
    },
  },
  {
    files: ["app/**", "components/**", "lib/**"],
    plugins: { assay: { rules: { "no-import-cycles": noImportCycles } } },
    rules: { "assay/no-import-cycles": "error" },
  },
  {
    // Other programs call lib/suite, so only a command may end the process.
    files: ["lib/{library,suite,engine,files}/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["exit", "exitCode"].map((property) => ({ object: "process", property })),
      ],
    },
  },
  {
    files: ["lib/core/**"],
    rules: { "import-x/no-nodejs-modules": "error" },
  },
  {
    files: ["app/**", "components/**"],
    extends: [reactHooks.configs.flat.recommended, next.configs["core-web-vitals"]],
    // It warns of what React Compiler would skip, and the build does not use the compiler.
    rules: { "react-hooks/incompatible-library": "off" },
  },
  {
    files: ["app/**", "components/**"],
    ignores: ["components/data/use-once.ts", "components/ui/use-address.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "@tanstack/react-query",
          importNames: ["useMutation"],
          message: "Take useOnce, which does not act twice on a double press.",
        },
        {
          name: "nuqs",
          importNames: ["useQueryState", "useQueryStates"],
          message: "Take useAddress, whose steps Back undoes.",
        },
      ],
    },
  },
  {
    // Playwright reads a fixture's needs from its first parameter, which must be a pattern even when empty.
    files: ["tests/**"],
    rules: { "no-empty-pattern": "off" },
  },
);
