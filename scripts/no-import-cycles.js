// An ESLint rule against files that import each other. import-x/no-cycle passes over imports of types.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import ts from "typescript";

const ROOT = path.resolve(import.meta.dirname, "..");
const GENERATED = path.join(ROOT, "lib/platform/database/generated");

/**
 * The project's own files that `text` imports, each with the place of its import.
 * @param {string} file
 * @param {string} text
 */
function importsIn(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    if (!/^(@\/|\.)/.test(fileName)) return [];
    const stem = fileName.startsWith("@/")
      ? path.join(ROOT, fileName.slice(2))
      : path.resolve(path.dirname(file), fileName);
    const target = [".ts", ".tsx", "/index.ts"].map((ending) => stem + ending).find(existsSync);
    return target && !target.startsWith(GENERATED) ? [{ target, pos }] : [];
  });
}

/**
 * Entries expire because an editor keeps the linter running while files change.
 * @type {LRUCache<string, ReturnType<typeof importsIn>>}
 */
const importsOf = new LRUCache({
  max: 10_000,
  ttl: 30_000,
  memoMethod: (file) => importsIn(file, readFileSync(file, "utf8")),
});

/**
 * A chain of imports that leads from `file` to `goal`, if there is one.
 * @param {string} file
 * @param {string} goal
 * @param {Set<string>} seen
 * @returns {string[] | undefined}
 */
function chainOf(file, goal, seen) {
  if (file === goal) return [file];
  if (seen.has(file)) return undefined;
  seen.add(file);

  for (const { target } of importsOf.memo(file)) {
    const rest = chainOf(target, goal, seen);
    if (rest) return [file, ...rest];
  }
  return undefined;
}

/** @type {import("eslint").Rule.RuleModule} */
export const noImportCycles = {
  meta: { type: "problem", messages: { cycle: "This import leads back here: {{chain}}." } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      const seen = new Set();

      for (const { target, pos } of importsIn(filename, sourceCode.text)) {
        const files = chainOf(target, filename, seen);
        if (!files) continue;
        const chain = files.map((file) => path.relative(ROOT, file)).join(" → ");
        context.report({ loc: sourceCode.getLocFromIndex(pos), messageId: "cycle", data: { chain } });
      }
    },
  }),
};
