import { rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "../../scripts/chromium.js";
import { serve } from "../support/process";
import { signedIn } from "../support/session";

/** Serves the folder, gives `work` the admin's page in Chromium, and removes the folder afterwards. */
export async function inBrowser(dataDir, teamId, work) {
  const server = await serve(dataDir);
  const browser = await chromium.launch({ executablePath: findChromium() });

  try {
    // The stopwatches are waited for by expressions, which the policy would refuse.
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
    const { cookies } = await signedIn(server.url, teamId);
    await page.context().addCookies(
      cookies.map((cookie) => ({
        name: cookie.split("=")[0],
        value: cookie.split("=")[1],
        url: server.url,
      })),
    );
    await work(page, `${server.url}/bench/evaluate`);
  } finally {
    await browser.close();
    await server.stop();
    rmSync(dataDir, { recursive: true });
  }
}
