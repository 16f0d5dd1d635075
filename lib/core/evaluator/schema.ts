import { z } from "zod";
import { booleanDefinition, type Definition } from "../score/scores";
import { id, name } from "../values/schemas";
import { assertion } from "./kinds/assertion";
import { judge } from "./kinds/judge";
import type { EvaluatorKindDescription } from "./kinds/kind";
import { similarity } from "./kinds/similarity";
import { tool } from "./kinds/tool";

const KINDS = { assertion, judge, similarity, tool };

export type EvaluatorKind = keyof typeof KINDS;

export const EVALUATOR_KINDS: Record<EvaluatorKind, EvaluatorKindDescription> = KINDS;

type Schema = (typeof KINDS)[EvaluatorKind]["schema"];

const SCHEMAS = Object.values(KINDS).map(({ schema }) => schema) as [Schema, ...Schema[]];

export const evaluatorConfig = z.discriminatedUnion("kind", SCHEMAS);

export type EvaluatorConfig = z.output<typeof evaluatorConfig>;

export type EvaluatorConfigOf<Kind extends EvaluatorKind> = Extract<EvaluatorConfig, { kind: Kind }>;

/** An evaluator's schema as a suite has it, with a `name` field. */
export function evaluatorWith<Name extends z.ZodType<string | undefined>>(name: Name) {
  const named = SCHEMAS.map((schema: z.ZodObject): z.ZodObject => schema.safeExtend({ name }));
  const union: z.ZodType = z.discriminatedUnion("kind", named as [z.ZodObject]);
  return union as z.ZodType<EvaluatorConfig & { name: z.output<Name> }>;
}

export const evaluatorInput = z.strictObject({
  /** Set when editing an existing evaluator. */
  evaluatorId: id.optional(),
  name,
  config: evaluatorConfig,
});

export const traitsOf = (config: EvaluatorConfig) => EVALUATOR_KINDS[config.kind].traits(config);

export const isPairwiseJudge = (config: EvaluatorConfig) => !!traitsOf(config).isPairwise;

export const runsOwnChecks = (config: EvaluatorConfig) => !!traitsOf(config).runsOwnChecks;

/** The definition that an evaluator writes. */
export function definitionOf(name: string, config: EvaluatorConfig): Definition {
  return { ...booleanDefinition(name), ...traitsOf(config).score, name };
}
