import { startRuntime } from "@/lib/platform/start";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { createReview } from "@/lib/services/reviews/create/create-review";
import { fileOf, jsonLines, range } from "../support/files";
import { ADMIN, scratchFolder } from "../support/process";
import { scriptKilobytes } from "../support/script-size";
import { inBrowser } from "./browser";
import { percentiles } from "./measure";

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

  await inBrowser(dataDir, teamId, async (page, home) => {
    const script = await scriptKilobytes(
      page,
      `${home}/reviews/${reviewId}/annotate`,
      page.getByRole("form"),
    );

    await page.evaluate(STOPWATCH);
    for (let press = 1; press <= PRESSES; press++) {
      await page.waitForTimeout(READING_MS);
      await page.keyboard.press("1");
      await page.keyboard.press("Control+Enter");
      await page.waitForFunction(`times.length === ${press}`);
    }
    await page.getByText(`Scenario ${PRESSES} saved`).waitFor();

    console.table([
      { scenarios: SCENARIOS, ...percentiles(await page.evaluate("times")), "script, gzipped (KB)": script },
    ]);
  });
}
