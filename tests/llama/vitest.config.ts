import path from "node:path";
import { defineConfig } from "vitest/config";
import { TIME_LIMITS } from "../support/time-limits.ts";

export default defineConfig({
  resolve: { alias: { "@": path.join(import.meta.dirname, "../..") } },
  test: {
    include: ["tests/llama/*.test.ts"],
    ...TIME_LIMITS,
    expect: { requireAssertions: true },
  },
});
