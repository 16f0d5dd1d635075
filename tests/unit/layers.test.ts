import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

test.each([
  ["lib/core/values/text.ts", "@/lib/engine/grade", false],
  ["lib/core/values/text.ts", "node:fs", false],
  ["lib/engine/grade.ts", "../platform/runtime", false],
  ["lib/services/lists.ts", "@/lib/worker/start-worker", false],
  ["components/ui/cn.ts", "@/lib/services/lists", false],
  ["app/page.tsx", "@/lib/platform/runtime", false],
  ["components/ui/cn.ts", "@/lib/core/text", true],
  ["lib/services/lists.ts", "@/lib/engine/grade", true],
])("the linter lets %s import %s: %s", async (filePath, target, isAllowed) => {
  const [{ errorCount }] = await eslint.lintText(`export * from "${target}";\nimport "${target}";\n`, {
    filePath,
  });
  expect(errorCount === 0).toBe(isAllowed);
});
