import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { readTogether } from "@/lib/services/read-together";
import { range } from "../support/files";

test("those who ask during a read share the next one, even if that read fails", async () => {
  let [stored, reads, fail] = ["old", 0];
  const first = readTogether("key", () => new Promise((_, reject) => (fail = reject)));
  await setImmediate();

  stored = "new";
  const read = async () => (reads++, stored);
  const crowd = range(50).map(() => readTogether("key", read));
  expect(await readTogether("other key", async () => "other")).toBe("other");
  expect(reads).toBe(0);

  fail(new Error("Lost"));
  await expect(first).rejects.toThrow("Lost");
  expect([new Set(await Promise.all(crowd)), reads]).toEqual([new Set(["new"]), 1]);
  stored = "newer";
  expect(await readTogether("key", read)).toBe("newer");
});
