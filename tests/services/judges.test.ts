import { expect, test } from "vitest";
import { listAttempts } from "@/lib/services/attempts/list-attempts";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { echoCases, range } from "../support/files";
import {
  givenAdmin,
  givenDataset,
  givenEvaluator,
  givenProvider,
  givenRecorded,
  launch,
} from "../support/given";
import { fencedIn } from "../support/provider";

const verdict = (score) => JSON.stringify({ reason: `Worth ${score}.`, score });

/** One case for each output. The judge's `answer` gets the output that it was shown. */
async function givenJudged(outputs, answer, config) {
  const admin = await givenAdmin();
  const judge = await givenProvider(admin, ({ prompt }) => answer(fencedIn(prompt, "output")));
  const [experiment] = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(outputs.length)),
    snapshotIds: [
      await givenRecorded(
        admin,
        outputs.map((output, n) => ({ id: `c${n}`, output, context: "A passage" })),
      ),
    ],
    evaluatorIds: [
      await givenEvaluator(admin, {
        kind: "judge",
        model: judge.model,
        rubric: "Answers {{question}}",
        ...config,
      }),
    ],
  });
  return { admin, judge, ...experiment };
}

test("a judge's scores give a pass rate, a mean, reasons and a cost of their own", async () => {
  const { judge, settled, series, attempts } = await givenJudged(
    ["100", "80", "0"],
    (output) => `Hmm {well}.\n\`\`\`json\n${verdict(Number(output))}\n\`\`\``,
    {
      checklist: ["Is polite"],
    },
  );

  expect(await settled()).toMatchObject({
    status: "finished",
    spend: [{ purpose: "grading", calls: 3, costUsd: expect.closeTo(0.0009, 9) }],
  });
  expect(await series()).toMatchObject([{ figure: 2 / 3, mean: 60 }]);
  expect((await attempts())[2].scores).toMatchObject([{ cell: 0, comment: "Worth 0." }]);

  const { prompt } = judge.requests.find((request) => request.prompt.includes("Answers q0"));
  for (const part of ["- Is polite", '"question": "q0"', "A passage", "<expected-"])
    expect(prompt).toContain(part);
});

test("an unreadable reply is a grading error: never 0, never dropped, and not asked again unbidden", async () => {
  const replies = [
    verdict(90),
    "Looks good to me!",
    "I can't help with that.",
    '{"reason": "Fine", "sco',
    verdict(150),
    { finish: "length", text: verdict(90) },
  ];
  const { admin, judge, experimentId, settled, series } = await givenJudged(
    range(6).map(String),
    (output) => replies[output],
  );

  expect(await settled()).toMatchObject({
    status: "finished_with_errors",
    retryCount: 5,
    progress: { grading: { graded: 1, errored: 5 } },
  });
  expect(await series()).toMatchObject([{ figure: 1, mean: 90, coverage: { graded: 1, errored: 5 } }]);
  expect((await listAttempts(admin, { experimentId, filter: "errored" })).total).toBe(5);
  expect(judge.requests).toHaveLength(6);

  replies.fill(verdict(10));
  await resumeExperiment(admin, { experimentId, retryFailed: true });
  expect((await settled()).status).toBe("finished");
  expect(await series()).toMatchObject([{ figure: 1 / 6 }]);
  expect((await listAttempts(admin, { experimentId, filter: "not_passing" })).total).toBe(5);
  expect(judge.requests).toHaveLength(11);
});

test("a grading is tried five times at most", async () => {
  const { admin, judge, experimentId, settled } = await givenJudged(["x"], () => "No verdict.");
  for (let click = 0; click < 7; click++) {
    await settled();
    await resumeExperiment(admin, { experimentId, retryFailed: true });
  }
  expect((await settled()).retryCount).toBe(0);
  expect(judge.requests).toHaveLength(5);
});

test("a judge's wrong key pauses the experiment, and errors no grading", async () => {
  let reply = { status: 401, body: {} };
  const { admin, experimentId, settled } = await givenJudged(range(40).map(String), () => reply);
  expect(await settled()).toMatchObject({
    status: "paused",
    progress: { grading: { pending: 40, errored: 0 } },
  });

  reply = verdict(90);
  await resumeExperiment(admin, { experimentId });
  expect(await settled()).toMatchObject({ status: "finished", progress: { grading: { graded: 40 } } });
});

test("a judge whose connection moves is another version, and does not finish the old one's work", async () => {
  const { admin, judge, experimentId, settled, attempts } = await givenJudged(["x"], () => "No verdict.");
  await settled();
  await saveConnection(admin, {
    ...judge.connection,
    connectionId: judge.connectionId,
    baseUrl: `${judge.url}/lenient`,
  });
  expect((await listEvaluators(admin, {})).rows).toMatchObject([{ version: 2 }]);

  await resumeExperiment(admin, { experimentId, retryFailed: true });
  expect((await settled()).status).toBe("finished_with_errors");
  expect((await attempts())[0].scores[0].comment).toContain("has moved to another address");
  expect(judge.requests).toHaveLength(1);
});
