import path from "node:path";
import { defineConfig } from "vitest/config";
import { TIME_LIMITS } from "../support/time-limits.ts";

export default defineConfig({
  resolve: { alias: { "@": path.join(import.meta.dirname, "../..") } },
  test: {
    include: ["tests/reference/*.test.ts"],
    globalSetup: path.join(import.meta.dirname, "../support/template-folder.ts"),
    ...TIME_LIMITS,
    expect: { requireAssertions: true },
  },
});
