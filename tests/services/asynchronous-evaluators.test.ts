import { cpSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { EVALUATOR_KINDS } from "@/lib/core/evaluator/schema";
import { EVALUATORS } from "@/lib/engine/evaluators/create-evaluator";
import { runtime } from "@/lib/platform/runtime";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { tryAssertion } from "@/lib/services/evaluators/try-assertion";
import { listSampleTests, testOnSamples } from "@/lib/services/grading/sample-tests";
import { readSuite } from "@/lib/suite/config/read-suite";
import { runSuite } from "@/lib/suite/run-suite";
import { echoCases } from "../support/files";
import { EQUALS, givenExperiment } from "../support/given";
import { graded } from "../support/given-judge";
import { latch } from "../support/provider";
import { givenFolder, givenSuite } from "../support/suite";

/** Replaces the assertions with an evaluator that reads each output's score from a file. `q2` has no file. */
function givenLookup({ isInstant = false, ready = Promise.resolve() } = {}) {
  const { cwd } = givenFolder({ q0: "0", q1: "1" });
  const asked = [];
  async function grade({ output }) {
    asked.push(output);
    await ready;
    return { status: "graded", value: Number(await readFile(path.join(cwd, output), "utf8")) };
  }

  const traits = { sentence: "Looks it up", isFree: true, isInstant };
  vi.spyOn(EVALUATOR_KINDS.assertion, "traits").mockReturnValue(traits);
  vi.spyOn(EVALUATORS, "assertion").mockReturnValue({ endpoint: null, dryRun: () => [], grade });
  onTestFinished(() => vi.restoreAllMocks());
  return asked;
}

const NO_FILE = { status: "errored", comment: expect.stringContaining("no such file") };

const cellsOf = (attempts) => attempts.map(({ scores }) => scores.map(({ cell }) => cell));

test.each([true, false])(
  "an asynchronous evaluator grades a launch, a pass, samples and a trial (instant: %s)",
  async (isInstant) => {
    const asked = givenLookup({ isInstant });
    const { admin, ...experiment } = await givenExperiment();
    await experiment.settled();
    expect(asked).toHaveLength(3);

    const { id: evaluatorId, versionId } = await saveEvaluator(admin, { name: "Later", config: EQUALS });
    await graded(admin, experiment, versionId);
    expect(cellsOf(await experiment.attempts())).toEqual([
      [0, 0],
      [1, 1],
      ["errored", "errored"],
    ]);

    await testOnSamples(admin, { experimentId: experiment.experimentId, evaluatorVersionId: versionId });
    const [{ results, cost }] = (await listSampleTests(admin, { evaluatorId })).rows;
    expect(results.map(({ cell }) => cell).sort()).toEqual([0, 1, "errored"]);
    expect(cost.calls).toBe(0);

    const tryOn = (output) => tryAssertion(admin, { config: EQUALS, output, expected: "" });
    expect([await tryOn("q1"), await tryOn("q2")]).toEqual([{ status: "graded", value: 1 }, NO_FILE]);
  },
);

test("a slow evaluator holds up no attempt, and keeps to the experiment's concurrency", async () => {
  const held = latch();
  const asked = givenLookup({ ready: held.opened });
  const { experimentId, settled, attempts } = await givenExperiment({ cases: echoCases(6), concurrency: 2 });

  const stored = () => runtime().db.attempt.count({ where: { experimentId, status: "succeeded" } });
  await expect.poll(stored).toBe(6);
  await expect.poll(() => asked).toHaveLength(2);

  held.open();
  expect((await settled()).status).toBe("finished_with_errors");
  expect(cellsOf(await attempts()).flat()).toEqual([0, 1, ...Array(4).fill("errored")]);
});

test("a suite stores its outputs before a slow evaluator answers, and a resume asks it again at no cost", async () => {
  const held = latch();
  const asked = givenLookup({ ready: held.opened });
  const { cwd, provider } = await givenSuite({ count: 3 });
  const suite = await readSuite(path.join(cwd, "assay.yaml"));
  const runInto = (folder) =>
    runSuite(suite, { output: path.join(cwd, folder), resume: true }, new AbortController());
  const running = runInto("out");

  // The copy is what a crash at this moment would leave.
  await expect.poll(() => asked).toHaveLength(3);
  cpSync(path.join(cwd, "out"), path.join(cwd, "copy/crashed"), { recursive: true });
  held.open();

  for (const { journal } of [await running, await runInto("copy/crashed")]) {
    const grades = journal.slots[0].map(({ grades }) => grades[0]);
    expect(grades).toMatchObject([{ value: 0 }, { value: 1 }, NO_FILE]);
    expect(journal.spent.calls).toBe(3);
  }
  expect(provider.requests).toHaveLength(3);
});
