import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { gradeExperiment } from "@/lib/services/grading/grade-experiment";
import { updateGrading } from "@/lib/services/grading/update-grading";
import { setGate } from "@/lib/services/releases/gates";
import { reviewRelease } from "@/lib/services/releases/review-release";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { echoCases } from "../support/files";
import {
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenProvider,
  launch,
} from "../support/given";
import { refusal, says } from "../support/provider";

/** Runs of one agent, which can be made to look as an upgrade leaves them. */
async function givenRuns(configOf) {
  const admin = await givenAdmin();
  const provider = await givenProvider(admin);
  const judge = await givenProvider(admin, () => says({ pass: true }));
  const snapshotId = await givenAgent(admin, {
    kind: "model",
    model: provider.model,
    prompt: "{{question}}",
  });
  const evaluatorId = await givenEvaluator(admin, configOf(judge.model), "right");
  const datasetId = await givenDataset(admin, echoCases(8));
  const { db } = runtime();

  async function run({ isOld = false } = {}) {
    const [experiment] = await launch(admin, {
      datasetId,
      snapshotIds: [snapshotId],
      evaluatorIds: [evaluatorId],
    });
    await experiment.settled();
    const { experimentId } = experiment;
    if (isOld) await db.gradingPass.updateMany({ where: { series: { experimentId } }, data: { rules: 1 } });
    return experiment;
  }
  const compare = async (baseline, candidate) =>
    (
      await compareExperiments(admin, {
        baselineId: baseline.experimentId,
        candidateIds: [candidate.experimentId],
      })
    ).result;
  return { admin, provider, judge, snapshotId, evaluatorId, datasetId, run, compare };
}

const check = (name, value) => () => ({ kind: "assertion", check: name, value });

test("an assertion's earlier scores give no verdict against today's until they are graded again, once", async () => {
  const { admin, provider, run, compare } = await givenRuns(check("contains"));
  const [old, fresh] = [await run({ isOld: true }), await run()];
  for (const [sides, arm] of [
    [[old, fresh], 0],
    [[fresh, old], 1],
  ]) {
    expect(await compare(...sides)).toMatchObject({
      verdict: "incomplete",
      headline: { sentence: expect.stringContaining("rules of right changed") },
      freeUpdates: [arm],
      remedies: [],
    });
  }

  const { experimentId } = old;
  await Promise.all([updateGrading(admin, { experimentId }), updateGrading(admin, { experimentId })]);
  await old.settled();
  expect((await old.series()).map(({ earlierRules }) => earlierRules)).toEqual([1, undefined]);
  for (const sides of [
    [old, fresh],
    [fresh, old],
  ])
    expect(await compare(...sides)).toMatchObject({
      verdict: "unclear",
      freeUpdates: [],
      passChoices: [],
      caveats: [],
    });
  expect(provider.requests).toHaveLength(16);
});

test("two earlier experiments still compare, and by today's rules once both have been graded again", async () => {
  const { admin, run, compare } = await givenRuns(check("contains"));
  const sides = [await run({ isOld: true }), await run({ isOld: true })];
  const rulesOf = async () =>
    (await compare(...sides)).contests[0].series.map(({ earlierRules }) => earlierRules);
  expect(await compare(...sides)).toMatchObject({ verdict: "unclear", freeUpdates: [0, 1] });

  const seen = [await rulesOf()];
  for (const { experimentId, settled } of sides) {
    await updateGrading(admin, { experimentId });
    await settled();
    seen.push(await rulesOf());
  }
  expect(seen).toEqual([[1], [1], [undefined]]);
});

test("a check whose rules have not changed compares as before", async () => {
  const { run, compare } = await givenRuns(check("tokens", 1000));
  const result = await compare(await run({ isOld: true }), await run());
  expect(result).toMatchObject({ verdict: "unclear", freeUpdates: [], caveats: [] });
});

test("a judge is asked again only when someone says so", async () => {
  const { admin, judge, run, compare } = await givenRuns((model) => ({
    kind: "judge",
    model,
    rubric: "Good.",
    scale: "boolean",
  }));
  const [old, fresh] = [await run({ isOld: true }), await run()];
  const { experimentId } = old;
  expect(await updateGrading(admin, { experimentId })).toEqual({ passIds: [] });
  const { verdict, remedies } = await compare(old, fresh);
  expect([verdict, remedies]).toMatchObject([
    "incomplete",
    [{ arm: 0, label: "Grade the baseline again with right" }],
  ]);
  expect(judge.requests).toHaveLength(16);

  await gradeExperiment(admin, { experimentId, evaluatorVersionId: remedies[0].evaluatorVersionId });
  await old.settled();
  expect(await compare(old, fresh)).toMatchObject({ verdict: "unclear", remedies: [] });
});

test("a pass that goes on under today's rules compares with neither kind", async () => {
  const { admin, provider, run, compare } = await givenRuns(check("contains"));
  const [old, fresh] = [await run({ isOld: true }), await run()];
  provider.answer = ({ prompt }) => (prompt.endsWith("3") ? refusal(400, "No.") : prompt);
  const mixed = await run({ isOld: true });
  provider.answer = ({ prompt }) => prompt;
  await resumeExperiment(admin, { experimentId: mixed.experimentId, retryFailed: true });
  await mixed.settled();

  expect([(await compare(old, mixed)).verdict, (await compare(fresh, mixed)).verdict]).toEqual([
    "incomplete",
    "incomplete",
  ]);
});

test("the publish gate does not hold on earlier rules, and does once its evidence is graded again", async () => {
  const { admin, snapshotId, evaluatorId, datasetId, run } = await givenRuns(check("contains"));
  const { agentId } = await runtime().db.snapshot.findUnique({ where: { id: snapshotId } });
  await setGate(admin, { agentId, datasetId, series: { sourceKind: "judge", evaluatorId }, floor: 0.9 });
  const { experimentId, settled } = await run({ isOld: true });
  const release = () => reviewRelease(admin, { agentId, snapshotId });
  expect(await release()).toMatchObject({
    outcome: "undecided",
    checks: [{ code: "earlier_rules" }],
    outdatedExperimentIds: [experimentId],
  });

  await updateGrading(admin, { experimentId });
  await settled();
  expect(await release()).toMatchObject({ outcome: "holds", outdatedExperimentIds: [] });
});
