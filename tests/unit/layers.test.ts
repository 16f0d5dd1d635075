import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";

// None of these rules needs types, and without them a file need not exist.
const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

const ORDER = "import-x/no-restricted-paths";
const CYCLE = "assay/no-import-cycles";

test.each([
  ["lib/core/new.ts", "@/lib/engine/grade", [ORDER]],
  ["lib/core/new.ts", "node:fs", ["import-x/no-nodejs-modules"]],
  ["lib/engine/new.ts", "../platform/runtime", [ORDER]],
  ["lib/suite/new.ts", "@/lib/cli/options", [ORDER]],
  ["lib/services/new.ts", "@/lib/worker/start-worker", [ORDER]],
  ["components/ui/new.ts", "@/lib/services/lists", [ORDER]],
  ["app/new.ts", "@/lib/platform/runtime", [ORDER]],
  ["components/ui/new.ts", "@/lib/core/errors", []],
  ["lib/services/new.ts", "@/lib/engine/grade", []],

  ["lib/services/datasets/new.ts", "../experiments/find-experiment", [ORDER]],
  ["lib/services/datasets/edit/new.ts", "@/lib/services/experiments/find-experiment", [ORDER]],
  ["lib/services/use-case.ts", "./audit/audit", [ORDER]],
  ["lib/services/unlisted/new.ts", "../lists", ["no-restricted-syntax"]],
  ["lib/services/experiments/new.ts", "../datasets/find-dataset", []],

  ["components/ui/cn.ts", "@/components/runners/runner-view", [CYCLE]],
  // The way back is an import of a type, too.
  ["lib/services/releases/find-gate.ts", "./describe-gate", [CYCLE]],
])("where %s imports a type from %s, the linter objects with %j", async (filePath, target, rules) => {
  const code = `import type { Thing } from "${target}";\nexport type Things = Thing[];\n`;
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect([...new Set(messages.map(({ ruleId }) => ruleId))]).toEqual(rules);
});

test("the linter keeps a suite's run from ending the process", async () => {
  const [{ messages }] = await eslint.lintText("process.exit(1);\n", { filePath: "lib/suite/new.ts" });
  expect(messages).toMatchObject([{ ruleId: "no-restricted-properties" }]);
});

test.each([
  ['kind === "anthropic"', true],
  ['row?.kind !== "http"', true],
  ['shown.config.kind === "model"', true],
  ['span.kind === "model"', false],
  ["saved.kind !== config.kind", false],
])("whether the linter refuses %s as a test of a kind is %s", async (condition, isRefused) => {
  for (const filePath of ["lib/suite/new.ts", "components/ui/new.ts"]) {
    const [{ messages }] = await eslint.lintText(`export const is = ${condition};\n`, { filePath });
    expect(messages.some(({ ruleId }) => ruleId === "no-restricted-syntax")).toBe(isRefused);
  }
});
