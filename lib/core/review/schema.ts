import { z } from "zod";
import { subject } from "../experiment/launch";
import { traceSelectionSchema } from "../production/filter";
import { areDistinct, id, integerBetween, name, requestKey } from "../values/schemas";
import { columnKey, storable } from "../values/text";
import { LARGEST_NUMBER, question, MOST_QUESTIONS, questionName } from "./question-schema";

const sample = z.discriminatedUnion("by", [
  z.strictObject({ by: z.literal("all") }),
  z.strictObject({ by: z.literal("random"), size: integerBetween(1, LARGEST_NUMBER) }),
  z.strictObject({ by: z.literal("cases"), caseIds: z.array(z.string().max(200)).max(LARGEST_NUMBER) }),
  z.strictObject({
    by: z.literal("filter"),
    filter: z.enum(["all", "not_passing", "errored"]).default("all"),
    search: z.string().max(200).default(""),
  }),
]);

export type Sample = z.output<typeof sample>;

const chosen = (what: string) => z.string(`Choose ${what}.`).min(1, `Choose ${what}.`).pipe(id);

const reviewSource = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("agent"),
    datasetId: chosen("a dataset"),
    snapshotId: chosen("an agent"),
  }),
  z.strictObject({ kind: z.literal("experiment"), experimentId: chosen("an experiment"), sample }),
  z.strictObject({
    kind: z.literal("pair"),
    experimentId: chosen("an experiment"),
    otherExperimentId: chosen("an experiment"),
    sample,
  }),
  z.strictObject({ kind: z.literal("traces"), selection: traceSelectionSchema }),
  /** The file itself is uploaded beside this input. */
  z.strictObject({ kind: z.literal("file") }),
]);

export type ReviewSource = z.output<typeof reviewSource>;

/** What can still be changed once labels have been given. */
export const reviewSettings = z.strictObject({
  name,
  guidelines: z.string().max(50_000, "Use at most 50,000 characters.").default("").transform(storable),
  /** The reviewers' user ids. */
  reviewerIds: z.array(id).max(1000).default([]),
  labelsPerScenario: integerBetween(1, 20).default(1),
  showTrace: z
    .boolean()
    .optional()
    .describe(
      "Lets reviewers open each output's trace. By default, they can in a review of production traces.",
    ),
});

export const reviewInput = reviewSettings
  .extend({
    source: reviewSource,
    /** A pairwise review takes no questions, since it has a fixed one. */
    questions: z
      .array(question)
      .max(MOST_QUESTIONS, `Ask at most ${MOST_QUESTIONS} questions.`)
      .refine(
        (list) => areDistinct(list.map((item) => columnKey(item.name))),
        "Give each question its own name.",
      )
      .default([]),
    blind: z.boolean().default(true),
    showExpected: z.boolean().default(false),
  })
  .refine(({ source, questions }) => (source.kind === "pair") === (questions.length === 0), {
    path: ["questions"],
    error: "Ask at least one question, unless the review is pairwise.",
  });

export const addedQuestion = z.strictObject({ reviewId: id, question });

export const addedOption = z.strictObject({
  reviewId: id,
  fieldId: id,
  label: name,
  passes: z.boolean().default(false),
});

export const questionNames = z
  .array(questionName)
  .refine((names) => areDistinct(names.map(columnKey)), "Give each question its own name.");

/** A review as the API names it. */
export const reviewRequest = reviewSettings
  .extend({
    datasetId: id.optional().describe("With `subject`: reviewers press Run for each output."),
    subject: subject.optional(),
    experimentId: id.optional().describe("In place of those two: a finished experiment's outputs."),
    otherExperimentId: id.optional().describe("Makes the review pairwise."),
    sampleSize: integerBetween(1, LARGEST_NUMBER)
      .optional()
      .describe("A random sample of an experiment's cases."),
    traces: traceSelectionSchema.optional().describe("In place of all those: production traces."),
    definitionIds: z.array(id).max(20).default([]).describe("The questions. A pairwise review has its own."),
    blind: z.boolean().default(true),
    showExpected: z.boolean().default(false),
    requestKey,
  })
  .refine(
    ({ datasetId, subject, experimentId, otherExperimentId, sampleSize, traces }) => {
      if (experimentId) return !datasetId && !subject && !traces;
      return !otherExperimentId && !sampleSize && (traces ? !datasetId && !subject : datasetId && subject);
    },
    {
      path: ["subject"],
      error: "Give either datasetId and subject, or experimentId and what goes with it, or traces.",
    },
  )
  .refine(({ otherExperimentId, definitionIds }) => !!otherExperimentId === (definitionIds.length === 0), {
    path: ["definitionIds"],
    error: "Ask at least one question, unless the review is pairwise.",
  });

export type ReviewRequest = z.output<typeof reviewRequest>;

/** Labels are stored in one transaction, which blocks the embedded database while it lasts. */
export const MAX_LABELS = 20_000;

export const postedLabels = z.strictObject({
  reviewId: id,
  labels: z
    .array(z.record(z.string(), z.json()))
    .min(1)
    .max(MAX_LABELS)
    .describe("The rows of a file of labels: `id`, `rater`, and an answer under each question's name."),
});
