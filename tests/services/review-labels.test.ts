import { describe, expect, test, vi } from "vitest";
import { unavailable } from "@/lib/core/errors";
import { runtime } from "@/lib/platform/runtime";
import { closeReview } from "@/lib/services/reviews/close-review";
import { dealScenarios } from "@/lib/services/reviews/deal-scenarios";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";
import { importLabels } from "@/lib/services/reviews/labels/import-labels";
import { saveDraft } from "@/lib/services/reviews/labels/save-draft";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { settleScenario } from "@/lib/services/reviews/labels/settle-scenario";
import { listScenarios } from "@/lib/services/reviews/list-scenarios";
import { skipScenario } from "@/lib/services/reviews/skip-scenario";
import { downloaded, fileOf, range } from "../support/files";
import { allOf, givenOutputsToReview, givenReview, GOOD } from "../support/given-review";

const options = (...labels) => labels.map((label) => ({ label }));

const ALL_TYPES = [
  GOOD,
  { name: "Stars", type: "integer", min: 1, max: 5 },
  { name: "Share", type: "decimal", min: -1, max: 1 },
  { name: "Tone", type: "single_choice", options: options("Warm", "=Cold") },
  { name: "Faults", type: "multiple_choice", options: options("Long, dull", "Wrong") },
  { name: "Why", type: "text" },
];

const ANSWERS = [false, 4, -0.25, "=Cold", ["Long, dull", "Wrong"], "Café 👍\nline two"];

describe("dealing", () => {
  test("five reviewers at once on 100 scenarios with two labels each end with exactly 200 labels", async () => {
    const { reviewers, reviewId, label, report } = await givenOutputsToReview(100, {
      reviewers: 5,
      labelsPerScenario: 2,
    });

    await Promise.all(
      reviewers.map(async (reviewer) => {
        let fromId;
        for (;;) {
          [fromId] = (await dealScenarios(reviewer, { reviewId, fromId })).scenarioIds;
          if (!fromId) return;
          await label(reviewer, fromId, [true]);
        }
      }),
    );

    const labels = await runtime().db.label.findMany({ where: { reviewId } });
    expect(labels).toHaveLength(200);
    expect(new Set(labels.map(({ scenarioId, raterId }) => scenarioId + raterId)).size).toBe(200);
    expect((await report()).progress).toMatchObject({ done: 100, labels: 200 });
    expect((await report()).labels.raters.every(({ count }) => count > 0)).toBe(true);
  });

  test("an idle reviewer's scenarios go back to the pool, and their late label is still taken", async () => {
    const {
      reviewers: [idle, busy],
      reviewId,
      scenarioIds,
      label,
      report,
    } = await givenOutputsToReview(3);
    expect((await dealScenarios(idle, { reviewId })).scenarioIds).toEqual(scenarioIds);
    expect(await dealScenarios(busy, { reviewId })).toMatchObject({ scenarioIds: [], withOthers: 3 });

    await runtime().db.scenarioHold.updateMany({
      where: { reviewId },
      data: { expiresAt: new Date(Date.now() - 1) },
    });
    expect((await dealScenarios(busy, { reviewId })).scenarioIds).toEqual(scenarioIds);

    await label(busy, scenarioIds[0], [true]);
    await label(idle, scenarioIds[0], [false]);
    expect(await report()).toMatchObject({ progress: { labels: 1 }, labels: { fields: [{ answers: 2 }] } });
  });

  test("a skipped scenario goes to someone else at once, and comes back only when asked for", async () => {
    const {
      reviewers: [first, second],
      reviewId,
      scenarioIds,
    } = await givenOutputsToReview(2);
    await dealScenarios(first, { reviewId });
    await skipScenario(first, { scenarioId: scenarioIds[0] });
    expect(await dealScenarios(first, { reviewId })).toMatchObject({
      scenarioIds: [scenarioIds[1]],
      skipped: 1,
    });
    expect((await dealScenarios(second, { reviewId })).scenarioIds).toEqual([scenarioIds[0]]);

    await skipScenario(second, { scenarioId: scenarioIds[0] });
    expect((await dealScenarios(first, { reviewId, unskip: true })).scenarioIds).toEqual(scenarioIds);
  });
});

describe("a label", () => {
  test("overwrites neither another reviewer's nor its own history, and sent twice is stored once", async () => {
    const {
      admin,
      reviewers: [first, second],
      scenarioIds: [scenarioId],
      contentOf,
      label,
    } = await givenOutputsToReview(1);
    await Promise.all([
      label(first, scenarioId, [true]),
      label(second, scenarioId, [false]),
      label(first, scenarioId, [true]),
    ]);
    await label(first, scenarioId, [false], { note: "On reflection\0\ud83d" });

    expect((await getScenario(first, { scenarioId })).history).toMatchObject([
      { content: contentOf([false], { note: "On reflection\0\ud83d" }) },
      { content: contentOf([true]) },
    ]);
    expect((await getScenario(admin, { scenarioId, reveal: true })).revealed.ratings).toHaveLength(2);
  });

  test("takes all six types, and names the question that it cannot take", async () => {
    const {
      reviewers: [reviewer],
      scenarioIds: [scenarioId],
      contentOf,
      label,
    } = await givenOutputsToReview(1, { questions: ALL_TYPES });
    for (const [index, wrong] of ["yes", 2.5, "half", "Tepid", ["Short"], 7].entries()) {
      await expect(label(reviewer, scenarioId, ANSWERS.with(index, wrong))).rejects.toThrow(
        `${ALL_TYPES[index].name}:`,
      );
    }
    await expect(label(reviewer, scenarioId, [])).rejects.toThrow("Good:");

    await label(reviewer, scenarioId, ANSWERS.with(2, " -.25"));
    expect((await getScenario(reviewer, { scenarioId })).history[0].content).toMatchObject(
      contentOf(ANSWERS),
    );
  });

  test("that says Can't judge fills its place, keeps what was written and gives no score", async () => {
    const { reviewers, scenarioIds, experiment, label, report } = await givenOutputsToReview(2);
    await label(reviewers[0], scenarioIds[0], [false], { cannotJudge: true, corrected: "Better" });
    expect(await report()).toMatchObject({
      progress: { done: 1 },
      labels: { cannotJudge: 1, fields: [{ answers: 0 }] },
    });
    expect(await experiment.series()).toMatchObject([{ figure: null, coverage: { skipped: 1, missing: 1 } }]);
    expect(
      (await getScenario(reviewers[0], { scenarioId: scenarioIds[0] })).history[0].content.corrected,
    ).toBe("Better");
  });

  test("is refused by a closed review, which still keeps drafts for when it reopens", async () => {
    const {
      admin,
      reviewers: [reviewer],
      reviewId,
      scenarioIds,
      contentOf,
      label,
    } = await givenOutputsToReview(5);
    await closeReview(admin, { reviewId, closed: true });
    await expect(label(reviewer, scenarioIds[3], [true])).rejects.toThrow("closed");
    await saveDraft(reviewer, {
      scenarioId: scenarioIds[3],
      content: contentOf([], { note: "Half a thought" }),
      editedAt: 1,
    });
    expect(await dealScenarios(reviewer, { reviewId })).toMatchObject({ isClosed: true, scenarioIds: [] });

    await closeReview(admin, { reviewId, closed: false });
    const [scenarioId] = (await dealScenarios(reviewer, { reviewId })).scenarioIds;
    expect(await getScenario(reviewer, { scenarioId })).toMatchObject({
      number: 4,
      draft: { content: { note: "Half a thought" } },
    });
  });

  test("is not undone by a draft that arrives late, nor is a later draft by it", async () => {
    const {
      reviewers: [reviewer, other],
      scenarioIds: [scenarioId],
      contentOf,
    } = await givenOutputsToReview(1);
    const send = (useCase, note, editedAt) =>
      useCase(reviewer, { scenarioId, content: contentOf([true], { note }), editedAt });
    const draft = async (actor = reviewer) => (await getScenario(actor, { scenarioId })).draft.content?.note;

    await send(saveLabel, "final", 20);
    await send(saveDraft, "late", 20);
    expect(await draft()).toBeUndefined();

    await send(saveDraft, "newer", 40);
    await send(saveDraft, "older", 30);
    await send(saveLabel, "final", 20);
    expect([await draft(), await draft(other)]).toEqual(["newer", undefined]);
  });
});

test("a disagreement waits for an editor; the settled value leads and the originals stay", async () => {
  const { admin, reviewers, reviewId, scenarioIds, experiment, contentOf, label, report } =
    await givenOutputsToReview(2, { labelsPerScenario: 2 });
  for (const [n, scenarioId] of scenarioIds.entries()) {
    await label(reviewers[0], scenarioId, [true]);
    await label(reviewers[1], scenarioId, [n === 0]);
  }
  const queue = async () =>
    (await listScenarios(admin, { reviewId, filter: "disputed" })).rows.map(({ id }) => id);
  expect(await queue()).toEqual([scenarioIds[1]]);
  expect(await experiment.series()).toMatchObject([
    { source: "human", figure: 0.75, review: { isOpen: true } },
  ]);
  const before = (await report()).labels.fields[0];

  const settlement = { scenarioId: scenarioIds[1], content: contentOf([false]) };
  await expect(settleScenario(reviewers[0], settlement)).rejects.toMatchObject({ code: "not_authorized" });
  await settleScenario(admin, settlement);

  expect(await queue()).toEqual([]);
  expect(await experiment.series()).toMatchObject([{ figure: 0.5 }]);
  expect((await report()).labels.fields[0]).toMatchObject({
    alpha: before.alpha,
    pairs: before.pairs,
    answers: 3,
  });
  expect(
    (await getScenario(admin, { scenarioId: scenarioIds[1], reveal: true })).revealed.ratings,
  ).toHaveLength(2);
});

describe("files of labels", () => {
  test.each(["csv", "jsonl"])(
    "an export as %s adds nothing to its own review, and gives another the same labels",
    async (format) => {
      const { admin, reviewers, reviewId, scenarioIds, experiment, contentOf, label } =
        await givenOutputsToReview(2, { questions: ALL_TYPES });
      await label(reviewers[0], scenarioIds[0], ANSWERS.with(0, true));
      await label(reviewers[0], scenarioIds[0], ANSWERS, { note: "=1+1", corrected: "'@x" });
      await label(reviewers[1], scenarioIds[0], ANSWERS.with(4, []));
      await label(reviewers[1], scenarioIds[1], [], { cannotJudge: true });
      await settleScenario(admin, { scenarioId: scenarioIds[0], content: contentOf(ANSWERS) });

      const file = await downloaded(await exportLabels(admin, { reviewId, format }));
      if (format === "csv") expect(Buffer.from(file.bytes).toString()).toMatch(/^\ufeff(?![^]*,"[=@])/);
      expect(await importLabels(admin, { reviewId, file })).toEqual({ added: 0, unchanged: 4 });

      const copy = await givenReview(admin, allOf(experiment), { questions: ALL_TYPES });
      expect(await importLabels(admin, { reviewId: copy.reviewId, file })).toEqual({
        added: 4,
        unchanged: 0,
      });
      const contents = async (scenarioId) => {
        const { ratings, settlement } = (await getScenario(admin, { scenarioId, reveal: true })).revealed;
        return [...ratings, settlement].map((item) => item?.content);
      };
      for (const n of [0, 1])
        expect(await contents(copy.scenarioIds[n])).toEqual(await contents(scenarioIds[n]));
    },
  );

  test.each([
    ["id,rater,Good\nc0,Vendor 1,yes\nc1,Vendor 1,maybe", /line 3, Good is “maybe”/],
    ["id,rater,Good\nc0,Vendor 1,yes\nc9,Vendor 1,no", /“c9” on line 3/],
    ["id,rater,Good\nc0,Vendor 1,yes\nc0,Vendor 1,no", /both line 2 and line 3/],
    ["id,Good\nc0,yes", /no column “rater”/],
  ])("%j is refused whole", async (text, cause) => {
    const { admin, reviewId, report } = await givenOutputsToReview(2);
    await expect(importLabels(admin, { reviewId, file: fileOf("labels.csv", text) })).rejects.toThrow(cause);
    expect((await report()).progress.labels).toBe(0);
  });

  /** More labels than one transaction stores. */
  const manyLabels = (...more) =>
    fileOf(
      "labels.csv",
      [
        "id,rater,Good",
        ...range(1200).map((n) => `c${n % 40},Vendor ${Math.floor(n / 40)},yes`),
        ...more,
      ].join("\n"),
    );

  test("a large file whose last label would change a member's stores nothing", async () => {
    const { admin, reviewers, reviewId, scenarioIds, label } = await givenOutputsToReview(40);
    await label(reviewers[0], scenarioIds[0], [true]);
    const { email } = await runtime().db.user.findUnique({ where: { id: reviewers[0].userId } });
    const file = manyLabels(...range(40).map((n) => `c${n},${email},no`));

    await expect(importLabels(admin, { reviewId, file })).rejects.toThrow(/Only they can change it.$/);
    expect(await runtime().db.label.count({ where: { reviewId } })).toBe(1);
    expect(await runtime().db.rater.count({ where: { teamId: admin.teamId, userId: null } })).toBe(0);
  });

  test("a large file shows its progress, and one that is cut short says so and can be finished", async () => {
    const { admin, reviewId } = await givenOutputsToReview(40);
    const onProgress = vi.fn(() => {
      throw unavailable();
    });

    await expect(importLabels({ ...admin, onProgress }, { reviewId, file: manyLabels() })).rejects.toThrow(
      /not available.*stopped after 1,000 labels/,
    );
    expect(onProgress.mock.calls).toEqual([[{ stored: 1000, total: 1200 }]]);
    expect(await importLabels(admin, { reviewId, file: manyLabels() })).toEqual({
      added: 200,
      unchanged: 1000,
    });
  });
});

test("a file imported again does not undo a settlement, and a member named in it is not a second rater", async () => {
  const {
    admin,
    reviewers: [reviewer],
    reviewId,
    scenarioIds: [scenarioId],
    experiment,
    contentOf,
  } = await givenOutputsToReview(1, { labelsPerScenario: 2 });
  const { email } = await runtime().db.user.findUnique({ where: { id: reviewer.userId } });
  const file = fileOf("labels.csv", `id,rater,kind,Good\nc0,${email},rating,yes\nc0,Lead,settlement,yes`);
  await importLabels(admin, { reviewId, file });
  expect((await dealScenarios(reviewer, { reviewId })).scenarioIds).toEqual([]);

  await settleScenario(admin, { scenarioId, content: contentOf([false]) });
  expect(await importLabels(admin, { reviewId, file })).toEqual({ added: 0, unchanged: 2 });
  expect(await experiment.series()).toMatchObject([{ figure: 0 }]);
  await expect(
    importLabels(admin, { reviewId, file: fileOf("labels.csv", `id,rater,Good\nc0,${email},no`) }),
  ).rejects.toThrow("Only they can change it");

  await runtime().db.membership.deleteMany({ where: { userId: reviewer.userId } });
  expect(await importLabels(admin, { reviewId, file }), "nor once they have left").toEqual({
    added: 0,
    unchanged: 2,
  });
});
