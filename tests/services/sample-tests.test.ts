import { expect, test } from "vitest";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { listFinishedExperiments } from "@/lib/services/experiments/list-finished";
import { checkGrading } from "@/lib/services/grading/plan-grading";
import { listSampleTests, testOnSamples } from "@/lib/services/grading/sample-tests";
import { setCaps } from "@/lib/services/spend/set-caps";
import { echoCases } from "../support/files";
import { givenDataset, givenRecorded, launch } from "../support/given";
import { givenJudge, graded } from "../support/given-judge";
import { givenFinished } from "../support/given-review";
import { says } from "../support/provider";

async function givenJudgeToTest() {
  const { admin, experiments } = await givenFinished(3, [() => "a", () => "b", () => "c"]);
  const judge = await givenJudge(admin, () => says({ score: 90 }));
  const plan = { experimentId: experiments[0].experimentId, evaluatorVersionId: judge.versionId, size: 3 };
  const list = () => listSampleTests(admin, { evaluatorId: judge.evaluatorId });
  return { ...judge, admin, experiments, plan, list };
}

test("one press of Test pays once, however often it is sent", async () => {
  const { admin, provider, plan, list } = await givenJudgeToTest();
  const send = () => testOnSamples(admin, { ...plan, requestKey: "k" });
  const replies = [...(await Promise.all([send(), send()])), await send()];

  expect(provider.requests).toHaveLength(3);
  expect(replies).toEqual(Array(3).fill({ id: (await list()).rows[0].id }));
});

test("a test names the cap before it reaches it, where it stopped at it, and when it cannot start", async () => {
  const { admin, provider, plan, list } = await givenJudgeToTest();
  await saveConnection(admin, {
    ...provider.connection,
    connectionId: provider.connectionId,
    maxConcurrency: 1,
  });
  await setCaps(admin, { judgeCapUsd: 0.0001 });
  expect((await checkGrading(admin, plan)).notes).toEqual([
    expect.stringMatching(/judge cap\. At the cap, the test stops/),
  ]);

  await testOnSamples(admin, plan);
  expect((await list()).rows[0].results.map(({ comment }) => comment)).toEqual([
    "Because.",
    ...Array(2).fill(expect.stringContaining("Not graded. The team's monthly judge cap is used up.")),
  ]);
  await expect(checkGrading(admin, plan)).rejects.toThrow("monthly judge cap is used up");
});

test("the tab opens on the experiment last tested on, or last graded, and never on a failed one", async () => {
  const { admin, experiments, versionId, plan, list } = await givenJudgeToTest();
  const [failed] = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(1)),
    snapshotIds: [
      await givenRecorded(admin, [
        { id: "c0", output: null },
        { id: "other", output: "x" },
      ]),
    ],
    evaluatorIds: [],
  });
  expect(await failed.settled()).toMatchObject({ status: "failed" });
  const suggested = async () => (await list()).suggestedExperimentId;

  expect(await listFinishedExperiments(admin, {})).toHaveLength(3);
  expect(await suggested()).toBe(experiments[2].experimentId);
  await graded(admin, experiments[1], versionId);
  expect(await suggested()).toBe(experiments[1].experimentId);
  await testOnSamples(admin, plan);
  expect(await suggested()).toBe(experiments[0].experimentId);
});
