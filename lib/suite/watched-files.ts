import { readFileSync } from "node:fs";
import path from "node:path";
import { filesReadBy } from "./agents/code-inputs";
import { findSources, statOf } from "./agents/sources";
import { CODE_FILE } from "./config/read-suite";

/**
 * The files that a suite is made of, found by the names in its text, so that it need not be valid. `data` are those
 * that only its code names, which that code may also write.
 */
export async function filesOfSuite(file: string): Promise<{ parts: string[]; data: string[] }> {
  const whole = path.resolve(file);
  const root = path.resolve(path.dirname(file));
  const named = statOf(whole) ? filesReadBy([[readFileSync(whole, "utf8"), root]], root) : [];
  const sources = await findSources([whole, ...named]);
  const own = [...sources].filter((source) => !source.includes("node_modules"));
  const texts = own.map((source): [string, string] => [readFileSync(source, "utf8"), path.dirname(source)]);
  const parts = new Set([whole, ...own, ...(CODE_FILE.test(file) ? [] : named)]);
  return { parts: [...parts], data: filesReadBy(texts, root).filter((name) => !parts.has(name)) };
}
