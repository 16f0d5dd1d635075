import { z } from "zod";
import { agentConfig } from "../agent/schema";
import { casesQuery } from "../compare/schema";
import { launchPlan } from "../experiment/launch";
import { hexTraceId } from "../production/filter";
import { id, line, requestKey, template, versionNumber } from "../values/schemas";
import { MAX_EVALUATORS, MAX_FOLLOW_UPS, MAX_ROWS, MAX_VARIANTS } from "./limits";

/** A snapshot as it is, a snapshot as edited, or a configuration of no agent yet. */
const variant = z
  .strictObject({ snapshotId: id.optional(), config: agentConfig.optional() })
  .refine(({ snapshotId, config }) => snapshotId ?? config, "Give a snapshot or a configuration.");

export type Variant = z.output<typeof variant>;

/** A case or a trace is pointed to and never copied, so erasing or deleting it reaches every draft. */
export const rowSource = z.discriminatedUnion("from", [
  z.strictObject({
    from: z.literal("typed"),
    fields: z.record(line("a field's name"), template),
    expected: template.optional(),
  }),
  z.strictObject({ from: z.literal("case"), revisionId: id }),
  z.strictObject({
    from: z.literal("trace"),
    traceId: hexTraceId,
    /** Takes what this model span was asked, in place of what the app was. */
    spanId: line("a span's id").optional(),
    /** The form of case that the question is put in. */
    form: z.strictObject({ inputField: line("a field's name"), withTurns: z.boolean() }).optional(),
  }),
]);

export type RowSource = z.output<typeof rowSource>;

const row = z.strictObject({
  source: rowSource,
  /** What the user says after each answer. */
  followUps: z.array(template).max(MAX_FOLLOW_UPS, `Carry on for at most ${MAX_FOLLOW_UPS} turns.`),
});

export const chosenEvaluator = z.strictObject({
  id,
  version: versionNumber,
  /** In place of that version's own. */
  rubric: template.optional(),
});

export type ChosenEvaluator = z.output<typeof chosenEvaluator>;

export const playgroundSetup = z.strictObject({
  variants: z.array(variant).min(1).max(MAX_VARIANTS, `Use at most ${MAX_VARIANTS} variants.`),
  rows: z.array(row).max(MAX_ROWS, `Use at most ${MAX_ROWS} rows.`),
  evaluators: z.array(chosenEvaluator).max(MAX_EVALUATORS, `Choose at most ${MAX_EVALUATORS} evaluators.`),
  toolPolicy: launchPlan.shape.toolPolicy,
  /** What "all cases" are. */
  cases: launchPlan.pick({ datasetId: true, sliceId: true, repetitions: true }).optional(),
  /** The trace whose system prompt a variant began with. */
  copiedFrom: hexTraceId.optional(),
});

export type Setup = z.output<typeof playgroundSetup>;

/** An answer that the server can read again: a stored attempt's, or one that it sealed and gave to the browser. */
export const answerRef = z.union([z.strictObject({ attemptId: id }), z.strictObject({ sealed: z.string() })]);

export type AnswerRef = z.output<typeof answerRef>;

const place = z.int().min(0);

/** The work for one row and one variant. Rows, variants and evaluators are named by their places in the setup. */
const cellJob = z.strictObject({
  row: place,
  variant: place,
  /** The answers that still stand, from the first on. The others are asked for. */
  kept: z.array(answerRef).max(MAX_FOLLOW_UPS + 1),
  /** The places of the draft's evaluators that are to grade the first answer. */
  evaluators: z.array(place).max(MAX_EVALUATORS),
});

export type CellJob = z.output<typeof cellJob>;

export const runInput = playgroundSetup.extend({
  jobs: z
    .array(cellJob)
    .min(1)
    .max(MAX_ROWS * MAX_VARIANTS),
  requestKey,
});

/** What a playground opens with. Give one field, or none for a blank one. */
export const playgroundSource = z.strictObject({
  snapshot: id.optional(),
  dataset: id.optional(),
  attempt: id.optional(),
  compared: casesQuery.optional(),
  traces: z.array(hexTraceId).min(1).optional(),
  span: z.strictObject({ traceId: hexTraceId, spanId: line("a span's id") }).optional(),
  shared: id.optional(),
});

export type PlaygroundSource = z.input<typeof playgroundSource>;
