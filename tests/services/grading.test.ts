import { describe, expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import { archiveConnection } from "@/lib/services/archive/archive";
import { listAttempts } from "@/lib/services/attempts/list-attempts";
import { compareScores } from "@/lib/services/compare/compare-scores";
import { describeVersion } from "@/lib/services/evaluators/describe-version";
import { listEvaluatorChoices } from "@/lib/services/evaluators/list-evaluator-choices";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { archivePass, gradeExperiment } from "@/lib/services/grading/grade-experiment";
import { listPasses } from "@/lib/services/grading/list-passes";
import { checkLaunch } from "@/lib/services/launching/check-launch";
import { cancelExperiment } from "@/lib/services/running/cancel-experiment";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { compareTwo, queryOf } from "../support/compare";
import { echoCases, range } from "../support/files";
import { EQUALS, givenEvaluator, givenExperiment, givenRecorded, launch } from "../support/given";
import { caseIn, givenJudge, graded } from "../support/given-judge";
import { givenFinished } from "../support/given-review";
import { fencedIn, latch, refusal, says } from "../support/provider";

test("a new version changes no stored score, and its pass stands beside the first with no new generation", async () => {
  const { admin, provider, experimentId, ...experiment } = await givenExperiment({
    cases: echoCases(4),
    answer: ({ prompt }) => (prompt === "q0" ? "Q0" : prompt),
  });
  await experiment.settled();
  const stored = () =>
    runtime().db.score.findMany({ where: { series: { experimentId, position: 0 } }, orderBy: { id: "asc" } });
  const before = { scores: await stored(), series: await experiment.series() };
  const [{ id: evaluatorId, name }] = await listEvaluatorChoices(admin, {});

  const { versionId } = await saveEvaluator(admin, {
    evaluatorId,
    name,
    config: { ...EQUALS, ignoreCase: true },
  });
  expect(await experiment.series()).toEqual(before.series);
  // Grading again needs nothing of the agent.
  await archiveConnection(admin, { id: provider.connectionId, archived: true });
  expect((await graded(admin, { experimentId, ...experiment }, versionId)).run.status).toBe("finished");

  expect(await stored()).toEqual(before.scores);
  expect(provider.requests).toHaveLength(4);
  expect(await experiment.series()).toMatchObject([
    before.series[0],
    { figure: 1, definition: { name: `${name} v2` } },
  ]);
  expect((await listAttempts(admin, { experimentId, filter: "differing" })).rows).toMatchObject([
    { caseId: "c0", scores: [{ cell: 0 }, { cell: 1 }] },
  ]);
  expect(await describeVersion(admin, { evaluatorVersionId: versionId })).toMatchObject({
    changes: [{ title: "Ignore case", cells: [null, { text: "true" }] }],
    uses: { total: 1, rows: [{ id: experimentId }] },
  });
});

test("a later pass retries only what errored, five times at most, and a request sent twice makes one pass", async () => {
  const { admin, experiments } = await givenFinished(3);
  const [{ experimentId, settled }] = experiments;
  const { provider, versionId } = await givenJudge(admin, (prompt) =>
    caseIn(prompt) === 0 ? "Hmm." : says({ score: 90 }),
  );

  const request = { experimentId, evaluatorVersionId: versionId, requestKey: "once" };
  const [first, second] = await Promise.all([
    gradeExperiment(admin, request),
    gradeExperiment(admin, request),
  ]);
  expect(second).toEqual(first);
  for (const _ of range(6))
    await settled().then(() => resumeExperiment(admin, { experimentId, retryFailed: true }));

  expect(await settled()).toMatchObject({
    retryCount: 0,
    progress: { grading: { total: 3, graded: 2, errored: 1 } },
  });
  expect(provider.requests.map(({ prompt }) => caseIn(prompt)).sort()).toEqual([0, 0, 0, 0, 0, 1, 2]);
});

test("a pass that is added while another runs repeats no call, and both finish", async () => {
  const { admin, experiments } = await givenFinished(40);
  const held = latch();
  const { provider, versionId } = await givenJudge(admin, () => held.opened.then(() => says({ score: 90 })));
  const plan = { experimentId: experiments[0].experimentId, evaluatorVersionId: versionId };

  await gradeExperiment(admin, plan);
  await expect.poll(() => provider.inFlight).toBe(8);
  await gradeExperiment(admin, plan);
  held.open();

  expect(await experiments[0].settled()).toMatchObject({
    status: "finished",
    progress: { grading: { graded: 80 } },
  });
  expect(provider.requests).toHaveLength(80);
  expect((await experiments[0].series()).map(({ definition }) => definition.name)).toEqual([
    "Good",
    "Good v1, pass 2",
  ]);
});

test("archiving a pass that cannot go on gives the experiment back as it was", async () => {
  const { admin, experiments } = await givenFinished(3, undefined, async (admin) => ({
    evaluatorIds: [await givenEvaluator(admin)],
  }));
  const [{ experimentId, settled, series }] = experiments;
  const { versionId } = await givenJudge(admin, () => refusal(401, "Wrong key"));
  const { passId, run } = await graded(admin, experiments[0], versionId);
  expect(run.status).toBe("paused");

  await archivePass(admin, { id: passId, archived: true });
  expect([(await settled()).status, (await series()).length]).toEqual(["finished", 1]);
  const [launched] = await listPasses(admin, { experimentId });
  await expect(archivePass(admin, { id: launched.id, archived: true })).rejects.toThrow("part of it");
});

describe("a pairwise judge", () => {
  const OUTPUTS = [() => "poor", (n) => (n < 12 ? "fine" : "poor")];
  const prefersFine = (prompt) => {
    const [a, b] = ["output-A", "output-B"].map((tag) => fencedIn(prompt, tag));
    // Between two alike, it favours the first.
    return says({ choice: a === b || a === "fine" ? "A" : "B" });
  };

  test("is asked in both orders, calls a preference for a position a tie, and reads the same from either side", async () => {
    const { admin, experiments } = await givenFinished(16, OUTPUTS);
    const [baseline, candidate] = experiments;
    const { provider, versionId, evaluatorId } = await givenJudge(admin, prefersFine, { scale: "pairwise" });
    const { run } = await graded(admin, candidate, versionId, baseline);

    expect([run.progress.grading.total, provider.requests.length]).toEqual([16, 32]);
    expect((await candidate.attempts()).map(({ scores }) => scores[0].choice)).toEqual([
      ...Array(12).fill("B"),
      ...Array(4).fill("Tie"),
    ]);
    expect(await compareTwo(admin, baseline, candidate)).toMatchObject({
      verdict: "better",
      series: [{ estimate: { difference: 0.75 }, judgeCheck: { labelled: 0 } }],
    });
    expect(await compareTwo(admin, candidate, baseline)).toMatchObject({
      verdict: "worse",
      series: [{ estimate: { difference: -0.75 } }],
    });
    expect(await baseline.series()).toEqual([]);
    expect((await compareScores(admin, queryOf(candidate, baseline)))[0].arms[1].distribution).toEqual([
      { label: "Secret agent 1 preferred", count: 12, split: 0, share: 0.75 },
      { label: "Tie", count: 4, split: 0, share: 0.25 },
      { label: "Secret agent 0 preferred", count: 0, split: 0, share: 0 },
    ]);

    const plan = {
      datasetId: run.dataset.id,
      snapshotIds: [(await listAgentChoices(admin, {}))[0].snapshots[0].id],
      evaluatorIds: [evaluatorId],
    };
    await expect(checkLaunch(admin, plan)).rejects.toThrow("compares finished experiments");
  });

  test("cannot crown a candidate that has no output for the hard cases", async () => {
    const { admin, experiments } = await givenFinished(24, [() => "poor", (n) => (n < 12 ? "fine" : null)]);
    const { provider, versionId } = await givenJudge(admin, prefersFine, {
      scale: "pairwise",
      oneOrder: true,
    });
    await graded(admin, experiments[1], versionId, experiments[0]);

    expect(provider.requests).toHaveLength(12);
    expect((await compareTwo(admin, ...experiments)).verdict).toBe("incomplete");
  });
});

test("a new pass does not undo a cancel, and nor does archiving or restoring one", async () => {
  const { admin, experiments } = await givenFinished(30);
  const [{ experimentId, settled }] = experiments;
  const free = await saveEvaluator(admin, { name: "Free", config: EQUALS });
  const { passId: freePass } = await graded(admin, experiments[0], free.versionId);
  const held = latch();
  const { provider, versionId } = await givenJudge(admin, () => held.opened);

  const { passId } = await gradeExperiment(admin, { experimentId, evaluatorVersionId: versionId });
  await expect.poll(() => provider.inFlight).toBe(8);
  await cancelExperiment(admin, { experimentId });
  held.open(says({ score: 90 }));
  await settled();

  await expect(graded(admin, experiments[0], free.versionId)).rejects.toThrow("Resume it first");
  for (const [id, archived, status] of [
    [freePass, true, "cancelled"],
    [freePass, false, "cancelled"],
    [passId, true, "finished"],
    [passId, false, "cancelled"],
  ]) {
    await archivePass(admin, { id, archived });
    expect((await settled()).status).toBe(status);
  }
  expect(provider.requests).toHaveLength(8);
});

test("after a retry, judging side by side again pays only for the new pairs", async () => {
  let isBroken = true;
  const answer = ({ prompt }) => (isBroken && prompt === "q0" ? refusal(400, "No") : prompt);
  const { admin, ...baseline } = await givenExperiment({ answer });
  const { dataset } = await baseline.settled();
  const snapshotIds = [
    await givenRecorded(
      admin,
      range(3).map((n) => ({ id: `c${n}`, output: "x" })),
    ),
  ];
  const [candidate] = await launch(admin, { datasetId: dataset.id, snapshotIds, evaluatorIds: [] });
  await candidate.settled();
  const { provider, versionId } = await givenJudge(admin, () => says({ choice: "A" }), {
    scale: "pairwise",
    oneOrder: true,
  });
  const first = await graded(admin, candidate, versionId, baseline);

  isBroken = false;
  await resumeExperiment(admin, { experimentId: baseline.experimentId, retryFailed: true });
  await baseline.settled();
  expect((await graded(admin, candidate, versionId, baseline)).passId).toBe(first.passId);
  expect([provider.requests.length, (await candidate.series())[0].coverage.graded]).toEqual([3, 3]);
});
