import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { closeReview } from "@/lib/services/reviews/close-review";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { saveDraft } from "@/lib/services/reviews/labels/save-draft";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { settleScenario } from "@/lib/services/reviews/labels/settle-scenario";
import { givenOutputsToReview } from "../support/given-review";

const CLASH = { code: "revision_conflict" };

async function givenScenario(settings) {
  const review = await givenOutputsToReview(2, { blind: false, ...settings });
  const [scenarioId] = review.scenarioIds;
  return {
    ...review,
    scenarioId,
    saveOf: (answer, basedOn = []) => ({
      scenarioId,
      labelId: randomUUID(),
      basedOn,
      content: review.contentOf([answer]),
    }),
    async answersOf(actor) {
      const { history } = await getScenario(actor, { scenarioId });
      return history.map(({ content }) => content.values[review.fields[0].id]);
    },
  };
}

test("a label from an older copy is refused, unless it says the same", async () => {
  const {
    reviewers: [rater, other],
    saveOf,
    answersOf,
  } = await givenScenario();
  const first = saveOf(true);
  await saveLabel(rater, first);
  await saveLabel(other, saveOf(false));

  await expect(saveLabel(rater, saveOf(false))).rejects.toMatchObject(CLASH);
  expect(await saveLabel(rater, saveOf(true))).toEqual({ labelled: 1, isUnchanged: true });
  await saveLabel(rater, saveOf(false, [first.labelId]));
  expect(await answersOf(rater)).toEqual([false, true]);
});

test("a save that is sent again is acknowledged and not stored, after a later label and after closing", async () => {
  const {
    admin,
    reviewId,
    reviewers: [rater],
    saveOf,
    answersOf,
  } = await givenScenario();
  const first = saveOf(true);
  await Promise.all([saveLabel(rater, first), saveLabel(rater, first)]);
  await saveLabel(rater, saveOf(false, [first.labelId]));
  await saveLabel(rater, first);
  await closeReview(admin, { reviewId, closed: true });

  expect(await saveLabel(rater, first)).toEqual({ labelled: 1 });
  expect(await answersOf(rater)).toEqual([false, true]);
});

test("a save that arrives after the one that took its place changes nothing", async () => {
  const {
    reviewers: [rater],
    saveOf,
    answersOf,
  } = await givenScenario();
  const late = saveOf(true);
  await saveLabel(rater, saveOf(false, [late.labelId]));

  await expect(saveLabel(rater, late)).rejects.toMatchObject(CLASH);
  expect(await answersOf(rater)).toEqual([false]);
});

test("a settlement is refused if a label or a settlement came after its author looked", async () => {
  const { admin, reviewers, scenarioId, saveOf, label } = await givenScenario();
  const look = async () => [(await getScenario(admin, { scenarioId })).revealed.lastLabelId];
  await label(reviewers[0], scenarioId, [true]);
  const beforeSecond = await look();
  await label(reviewers[1], scenarioId, [false]);
  await expect(settleScenario(admin, saveOf(true, beforeSecond))).rejects.toMatchObject(CLASH);

  const seen = await look();
  await settleScenario(admin, saveOf(true, seen));
  await expect(settleScenario(admin, saveOf(false, seen))).rejects.toMatchObject(CLASH);
  await settleScenario(admin, saveOf(false, await look()));
});

test("one person's waiting work is never stored as another's", async () => {
  const {
    reviewers: [author, other],
    scenarioId,
    saveOf,
    answersOf,
  } = await givenScenario();
  const save = { ...saveOf(true), authorId: author.userId };
  const draft = { scenarioId, content: save.content, editedAt: 1, authorId: author.userId };

  await expect(saveLabel(other, save)).rejects.toMatchObject({ code: "authentication_failed" });
  await expect(saveDraft(other, draft)).rejects.toMatchObject({ code: "authentication_failed" });
  expect(await answersOf(other)).toEqual([]);
});

test("a decimal may be typed with a comma, unless it could mean two numbers", async () => {
  const questions = [{ name: "Share", type: "decimal", min: 0, max: 2000 }];
  const {
    reviewers: [rater],
    saveOf,
    answersOf,
  } = await givenScenario({ questions });

  await expect(saveLabel(rater, saveOf("1,250"))).rejects.toThrow("That could be 1250 or 1.25.");
  await saveLabel(rater, saveOf("0,5"));
  expect(await answersOf(rater)).toEqual([0.5]);
});
