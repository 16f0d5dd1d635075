import { rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { startRuntime } from "@/lib/platform/start";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { createReview } from "@/lib/services/reviews/create/create-review";
import { findChromium } from "../../scripts/chromium.js";
import { fileOf, jsonLines, range } from "../support/files";
import { ADMIN, scratchFolder, serve } from "../support/process";
import { signedIn } from "../support/session";

const SCENARIOS = 10_000;
const PRESSES = 100;

/** Far faster than anyone reads. */
const READING_MS = 400;

const answerTo = (n) =>
  `Here is **answer ${n}**.\n\n${"- A point that takes about a line to make, with `code` in it.\n".repeat(12)}`;

async function prepare(dataDir) {
  const stop = await startRuntime({ dataDir });
  const admin = await createFirstAdmin({ ...ADMIN, name: "Admin", organization: "Bench", team: "Main" });
  const file = fileOf(
    "log.jsonl",
    jsonLines(range(SCENARIOS).map((n) => ({ question: `Question ${n}?`, answer: answerTo(n) }))),
  );
  const { id } = await createReview(admin, {
    name: "Large",
    source: { kind: "file" },
    file,
    questions: [{ name: "Good", type: "boolean" }],
  });
  await stop();
  return { teamId: admin.teamId, reviewId: id };
}

/** In the page: the time from each Ctrl+Enter until the frame with the next scenario has been painted. */
const STOPWATCH = `
  window.times = [];
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const shown = () => document.querySelector("[data-scenario]")?.dataset.scenario;
    const before = shown();
    const look = () => shown() && shown() !== before ? setTimeout(() => times.push(performance.now() - event.timeStamp)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, true);`;

/** The Annotate tab of a large review, in Chromium against a real server on the embedded database. */
export default async function annotate() {
  const dataDir = scratchFolder();
  const { teamId, reviewId } = await prepare(dataDir);
  const server = await serve(dataDir);
  const browser = await chromium.launch({ executablePath: findChromium() });

  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const { cookies } = await signedIn(server.url, teamId);
    await page.context().addCookies(
      cookies.map((cookie) => ({
        name: cookie.split("=")[0],
        value: cookie.split("=")[1],
        url: server.url,
      })),
    );

    // Prefetches of other pages are not part of this one's first load.
    await page.route(/[?&]_rsc=/, (route) => route.abort());
    const scripts = [];
    page.on(
      "response",
      (response) => response.request().resourceType() === "script" && scripts.push(response.body()),
    );
    await page.goto(`${server.url}/bench/evaluate/reviews/${reviewId}/annotate`);
    await page.getByRole("form").waitFor();
    const scriptBytes = (await Promise.all(scripts)).reduce(
      (total, body) => total + gzipSync(body).length,
      0,
    );
    await page.unrouteAll();

    await page.evaluate(STOPWATCH);
    for (let press = 1; press <= PRESSES; press++) {
      await page.waitForTimeout(READING_MS);
      await page.keyboard.press("1");
      await page.keyboard.press("Control+Enter");
      await page.waitForFunction(`times.length === ${press}`);
    }
    await page.getByText(`Scenario ${PRESSES} saved`).waitFor();

    const times = (await page.evaluate("times")).sort((a, b) => a - b).map(Math.round);
    const at = (share) => times[Math.ceil(share * times.length) - 1];
    console.table([
      {
        scenarios: SCENARIOS,
        "median (ms)": at(0.5),
        "p95 (ms)": at(0.95),
        "slowest (ms)": at(1),
        "script, gzipped (KB)": Math.round(scriptBytes / 1000),
      },
    ]);
  } finally {
    await browser.close();
    await server.stop();
    rmSync(dataDir, { recursive: true });
  }
}
