import { z } from "zod";
import type { SeriesInfo } from "../compare/arm";
import { scoreSource } from "../compare/schema";
import { SCORE_TYPES } from "../review/question-schema";
import { id } from "../values/schemas";
import { count, interval } from "../web/api";
import type { ScoreType } from "./scores";

export const definitionShape = z.object({
  name: z.string(),
  type: z.enum(Object.keys(SCORE_TYPES) as ScoreType[]),
  min: z.number().nullable(),
  max: z.number().nullable(),
  direction: z.enum(["higher", "lower"]),
  passAt: z.number().nullable(),
  options: z.array(z.object({ label: z.string(), passes: z.boolean() })).optional(),
});

export const seriesIds = z.object({
  name: z.string(),
  definitionId: id,
  sourceKind: scoreSource,
  evaluatorId: id.nullable(),
  evaluatorVersion: count.nullable(),
  passId: id.nullable(),
});

export function seriesRecord({
  definition,
  definitionId,
  source,
  evaluator,
}: SeriesInfo): z.output<typeof seriesIds> {
  return {
    name: definition.name,
    definitionId,
    sourceKind: source,
    evaluatorId: evaluator?.id ?? null,
    evaluatorVersion: evaluator?.version ?? null,
    passId: evaluator?.passId ?? null,
  };
}

export const coverage = z
  .object({ graded: count, failed: count, errored: count, missing: count, skipped: count })
  .describe(
    "Attempts. `failed` had no output, `errored` could not be graded, and `skipped` were never asked for.",
  );

export const earlierRules = count
  .optional()
  .describe("Set where the rules that graded it have changed since: their edition.");

export const seriesSummary = seriesIds.extend({
  definition: definitionShape,
  earlierRules,
  figure: z.number().nullable().describe("The pass rate or, where nothing passes or fails, the mean."),
  interval,
  mean: z.number().nullable(),
  passed: z.number().nullable(),
  coverage,
});
