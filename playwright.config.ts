import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.js";

export default defineConfig({
  testDir: "tests/e2e",
  globalSetup: `${import.meta.dirname}/tests/e2e/global-setup.ts`,
  // Each step has its own limit, which ends a test that hangs. A tight one on the whole would only time the machine.
  timeout: 900_000,
  expect: { timeout: 20_000 },
  // Each test waits a good deal, so two workers would leave two cores partly idle.
  workers: 3,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    navigationTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
