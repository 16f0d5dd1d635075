import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { listComments, listMentions } from "@/lib/services/comments/read-comments";
import { addComment, askReviewer, deleteComment } from "@/lib/services/comments/write-comments";
import { recordDecision, searchDecisions } from "@/lib/services/compare/decisions";
import { getWaiting } from "@/lib/services/home/get-waiting";
import { closeReview } from "@/lib/services/reviews/close-review";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { getReview } from "@/lib/services/reviews/get-review";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { skipScenario } from "@/lib/services/reviews/skip-scenario";
import { queryOf } from "../support/compare";
import { givenAdmin, givenMember } from "../support/given";
import {
  allOf,
  givenFinished,
  givenOnDemand,
  givenOutputsToReview,
  givenReview,
} from "../support/given-review";
import { givenTraces, otelIdOf } from "../support/given-traces";

async function givenTeam() {
  const { admin, experiments } = await givenFinished(2, [(n) => `old ${n}`, (n) => `new ${n}`]);
  const [viewer, editor, reviewer] = await Promise.all(
    ["viewer", "editor", "reviewer"].map((role) => givenMember(admin.teamId, role)),
  );
  const attemptIds = await Promise.all(
    experiments.map(async (experiment) => (await experiment.attempts())[0].id),
  );
  const [trace] = await givenTraces(admin, ["Hello."]);
  const subjects = {
    output: { attemptIds: [attemptIds[0]] },
    pair: { attemptIds },
    item: { datasetId: (await experiments[0].run()).dataset.id, caseId: "c0" },
    trace: { traceId: await otelIdOf(trace) },
    comparison: { experimentIds: experiments.map(({ experimentId }) => experimentId) },
  };
  const textsOn = async (actor, subject) =>
    (await listComments(actor, { subject })).comments.map(({ text }) => text);
  return { admin, viewer, editor, reviewer, experiments, subjects, textsOn };
}

test("a case has one thread wherever it is opened, and a trace and a comparison have their own", async () => {
  const { admin, viewer, editor, subjects, textsOn } = await givenTeam();
  for (const [text, subject] of Object.entries(subjects))
    for (const _ of [1, 2]) await addComment(viewer, { subject, text, requestKey: text });

  expect(await textsOn(editor, subjects.item)).toEqual(["output", "pair", "item"]);
  expect(await textsOn(editor, subjects.trace)).toEqual(["trace"]);
  expect(await textsOn(editor, { experimentIds: subjects.comparison.experimentIds.toReversed() })).toEqual([
    "comparison",
  ]);
  const stranger = await givenAdmin();
  for (const subject of Object.values(subjects))
    await expect(textsOn(stranger, subject)).rejects.toThrow("no such");

  const [first, second] = (await listComments(admin, { subject: subjects.item })).comments;
  await expect(deleteComment(editor, { commentId: first.id })).rejects.toThrow("no such");
  await deleteComment(viewer, { commentId: first.id });
  await deleteComment(admin, { commentId: second.id });
  expect(await textsOn(editor, subjects.pair)).toEqual(["item"]);
});

test("a mention is new until its thread is read, and never goes to someone who cannot read it", async () => {
  const { admin, viewer, editor, subjects, textsOn } = await givenTeam();
  await addComment(viewer, { subject: subjects.trace, text: "@Editor and @reviewer, look. @viewer" });
  expect(await runtime().db.mention.count({ where: { teamId: admin.teamId } })).toBe(1);
  expect(await listMentions(editor, {})).toMatchObject([
    { author: "viewer", isNew: true, place: subjects.trace },
  ]);
  await textsOn(editor, subjects.trace);
  expect(await listMentions(editor, {})).toMatchObject([{ isNew: false }]);
});

test("no comment or mention reaches someone who has still to label its subject blind", async () => {
  const { admin, viewer, editor, experiments, subjects, textsOn } = await givenTeam();
  const settings = { reviewerIds: [editor.userId] };
  const outputs = await givenReview(admin, allOf(experiments[1]), settings);
  const traces = await givenReview(admin, { kind: "traces", selection: { filter: {} } }, settings);
  const { item, trace, comparison } = subjects;
  for (const subject of [item, trace, comparison])
    await addComment(viewer, { subject, text: "@editor it is hearsay" });
  const seen = async () =>
    (await Promise.all([item, trace, comparison].map((subject) => textsOn(editor, subject)))).map(
      ({ length }) => length,
    );

  expect([await seen(), await listMentions(editor, {})]).toEqual([[0, 0, 0], []]);
  expect((await listComments(editor, { subject: item })).hidden).toBe(1);
  expect(
    JSON.stringify(await getScenario(editor, { scenarioId: outputs.scenarioIds[0], reveal: true })),
  ).not.toContain("hearsay");

  await outputs.label(editor, outputs.scenarioIds[0], [true]);
  expect(await seen()).toEqual([1, 0, 0]);
  await traces.label(editor, traces.scenarioIds[0], [true]);
  await closeReview(admin, { reviewId: outputs.reviewId, closed: true });
  expect([await seen(), (await listMentions(editor, {})).length]).toEqual([[1, 1, 1], 3]);
});

test.each([
  ["output", true, "Yes"],
  ["item", false, "No"],
  ["trace", true, "Yes"],
  ["pair", "Tie", "Tie"],
])(
  "a question about the %s waits on its reviewer's Home, and the answer shows in the thread",
  async (name, value, answer) => {
    const { admin, viewer, reviewer, subjects } = await givenTeam();
    const question = { subject: subjects[name], question: "Is this\nright?", reviewerId: reviewer.userId };
    await expect(askReviewer(admin, { ...question, reviewerId: viewer.userId })).rejects.toThrow(
      "no such reviewer",
    );
    const { id: reviewId } = await askReviewer(admin, question);
    expect((await getWaiting(reviewer, {})).toLabel).toEqual([
      { id: reviewId, name: "A question from admin", count: 1 },
    ]);
    expect((await getWaiting(admin, {})).toLabel).toEqual([]);

    const [{ fields }, { rows }] = [
      await getReview(reviewer, { reviewId }),
      await listScenarios(reviewer, { reviewId }),
    ];
    await saveLabel(reviewer, {
      scenarioId: rows[0].id,
      content: { values: { [fields[0].id]: value }, note: "See the end." },
    });
    expect((await getWaiting(reviewer, {})).toLabel).toEqual([]);
    expect((await getReviewReport(admin, { reviewId })).progress.done).toBe(1);
    expect(await runtime().db.series.count({ where: { reviewId } })).toBe(0);
    const { comments } = await listComments(viewer, { subject: subjects[name] });
    expect(comments).toMatchObject([
      { asked: { answers: [{ rater: "reviewer", answer, note: expect.stringMatching(/^See the end\./) }] } },
    ]);
  },
);

test("a question is gone with its comment, and is never about what a review's Run made", async () => {
  const { admin, reviewer, subjects } = await givenTeam();
  const question = { question: "Is Jane's refund right?", reviewerId: reviewer.userId };
  const { id: reviewId } = await askReviewer(admin, { ...question, subject: subjects.item });
  expect((await getReview(reviewer, { reviewId })).question).toBe(question.question);
  await deleteComment(admin, {
    commentId: (await listComments(admin, { subject: subjects.item })).comments[0].id,
  });
  expect(JSON.stringify(await getReview(reviewer, { reviewId }))).not.toContain("Jane");

  const run = await givenOnDemand();
  await runScenario(run.reviewers[0], { scenarioId: run.scenarioId, runs: 0 });
  const subject = { datasetId: run.source.datasetId, caseId: (await run.ran()).caseId };
  await expect(
    askReviewer(run.admin, { ...question, subject, reviewerId: run.admin.userId }),
  ).rejects.toThrow("labelled there");
});

test("Home counts no scenario that the reviewer has skipped, or that another is working on", async () => {
  const { reviewId, reviewers, scenarioIds } = await givenOutputsToReview(6);
  await dealScenarios(reviewers[1], { reviewId });
  await skipScenario(reviewers[0], { scenarioId: scenarioIds[5] });
  const counts = [];
  for (const reviewer of reviewers.slice(0, 2))
    counts.push((await getWaiting(reviewer, {})).toLabel[0].count);
  expect(counts).toEqual([2, 6]);
});

test("a disagreement waits for whoever can settle it", async () => {
  const { admin, viewer, experiments } = await givenTeam();
  const { reviewId, reviewers, scenarioIds, label } = await givenReview(admin, allOf(experiments[0]), {
    labelsPerScenario: 2,
  });
  for (const [index, reviewer] of reviewers.entries()) await label(reviewer, scenarioIds[0], [index === 0]);
  expect((await getWaiting(admin, {})).toSettle).toMatchObject([{ id: reviewId, count: 1 }]);
  expect(await getWaiting(reviewers[0], {})).toMatchObject({ toLabel: [{ count: 1 }], toSettle: [] });
  expect(await getWaiting(viewer, {})).toEqual({ toLabel: [], toSettle: [], proposals: 0 });
});

test("decisions are found by the words of their notes, and by experiment", async () => {
  const { admin, viewer, experiments } = await givenTeam();
  for (const note of ["Refunds are 100% right now", "Too slow for refunds"])
    await recordDecision(viewer, { ...queryOf(...experiments), chosenId: null, note });
  const notes = async (query, actor = admin) =>
    (await searchDecisions(actor, query)).rows.map(({ note }) => note);

  expect(await notes({ search: "REFUNDS slow" })).toEqual(["Too slow for refunds"]);
  expect(await notes({ search: "0% refunds" })).toEqual(["Refunds are 100% right now"]);
  expect(await notes({ experimentIds: [experiments[1].experimentId] })).toHaveLength(2);
  expect([await notes({ experimentIds: [admin.teamId] }), await notes({}, await givenAdmin())]).toEqual([
    [],
    [],
  ]);
});
