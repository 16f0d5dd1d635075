import path from "node:path";
import { defineConfig } from "vitest/config";
import { TIME_LIMITS } from "../support/time-limits.ts";

export default defineConfig({
  resolve: { alias: { "@": path.join(import.meta.dirname, "../..") } },
  test: {
    include: ["tests/hosted/*.test.ts"],
    ...TIME_LIMITS,
    isolate: false,
    maxWorkers: 1,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 50 } },
  },
});
