import { expect, test } from "vitest";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { echoCases } from "../support/files";
import { givenExperiment } from "../support/given";
import { refusal } from "../support/provider";
import { seededRandom } from "../support/random";

const CASES = 150;

const FAULTS = [
  refusal(500, "Broken."),
  refusal(503, "Busy.", undefined, { headers: { "retry-after-ms": "10" } }),
  refusal(429, "Slow down.", "rate_limit_exceeded", { headers: { "retry-after-ms": "10" } }),
  { hangUp: true },
];

test("a provider that fails a third of its calls is asked for each answer once, and the work ends", async () => {
  const random = seededRandom(3);
  const [answered, hungUp] = [[], []];
  function answer({ prompt }) {
    const fault = random() < 1 / 3 && FAULTS[Math.floor(random() * FAULTS.length)];
    if (fault.hangUp) hungUp.push(prompt);
    if (!fault) answered.push(prompt);
    return fault || prompt;
  }
  const { admin, experimentId, settled, series } = await givenExperiment({
    cases: echoCases(CASES),
    answer,
    concurrency: 32,
  });

  expect(await settled()).toMatchObject({
    status: "finished_with_errors",
    progress: { generation: { succeeded: answered.length } },
  });
  expect(hungUp.length).toBeGreaterThan(0);
  expect(
    hungUp.filter((prompt) => answered.includes(prompt)),
    "it may have been paid for",
  ).toEqual([]);

  while ((await settled()).status !== "finished")
    await resumeExperiment(admin, { experimentId, retryFailed: true });
  expect([answered.length, new Set(answered).size]).toEqual([CASES, CASES]);
  expect(await series()).toMatchObject([{ figure: 1, coverage: { graded: CASES } }]);
});
