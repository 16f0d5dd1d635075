import { defineConfig } from "vitest/config";
import { NO_PROXIES, V8_FLAGS } from "./tests/support/process.ts";
import { TIME_LIMITS } from "./tests/support/time-limits.ts";

const DATABASE_TESTS = { globalSetup: "tests/support/template-folder.ts" };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    ...TIME_LIMITS,
    maxWorkers: 3,
    execArgv: V8_FLAGS,
    env: NO_PROXIES,
    // Loading the same modules for each file would take a fifth of the time.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: "unit", include: ["tests/unit/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "services",
          include: ["tests/services/**/*.test.ts"],
          setupFiles: "tests/support/use-runtime.ts",
          ...DATABASE_TESTS,
        },
      },
      {
        extends: true,
        test: { name: "suites", include: ["tests/suites/**/*.test.ts"] },
      },
      {
        extends: true,
        test: { name: "cli", include: ["tests/cli/**/*.test.ts"], ...DATABASE_TESTS },
      },
    ],
  },
});
