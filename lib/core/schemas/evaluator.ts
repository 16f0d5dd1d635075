import { z } from "zod";
import { booleanDefinition, type Definition } from "../scores";
import { id, jsonDocument, line, name, numberBetween, template } from "./common";
import { modelSettings } from "./model";

export const CHECK_NAMES = {
  equals: "Equals",
  contains: "Contains",
  regex: "Matches a pattern",
  number: "Is the number",
  json: "Is valid JSON",
} as const;

export type CheckName = keyof typeof CHECK_NAMES;

const assertion = z
  .strictObject({
    kind: z.literal("assertion"),
    check: z.enum(Object.keys(CHECK_NAMES) as CheckName[]),
    /** A template. Without it, `{{expected}}`. */
    value: z.union([template, z.number(), z.boolean()]).optional(),
    not: z.boolean().optional(),
    ignoreCase: z.boolean().optional(),
    /** A pattern whose first group is checked in place of the whole output. */
    extract: z.string().min(1).max(2000).optional(),
    /** A path into the output, read as JSON. */
    path: line("a path").optional(),
    /** For `number`: how far off a number may be. */
    tolerance: z.number("Enter a number.").min(0, "Enter 0 or more.").optional(),
    /** For `json`: a JSON Schema. */
    schema: jsonDocument.optional(),
  })
  .refine(({ check, value }) => check === "equals" || String(value).trim() !== "", {
    path: ["value"],
    error: "Enter what to look for.",
  });

const judge = modelSettings
  .extend({
    kind: z.literal("judge"),
    rubric: template.optional(),
    checklist: z.array(z.string().min(1).max(2000)).max(50).optional(),
    passAt: numberBetween(0, 100).default(80),
  })
  .refine(({ rubric, checklist }) => rubric?.trim() || checklist?.length, {
    path: ["rubric"],
    error: "Say what a good output is, in a rubric or a checklist.",
  });

export const evaluatorConfig = z.discriminatedUnion("kind", [assertion, judge]);

export type EvaluatorConfig = z.output<typeof evaluatorConfig>;

export type EvaluatorKind = EvaluatorConfig["kind"];

export type EvaluatorConfigOf<Kind extends EvaluatorKind> = Extract<EvaluatorConfig, { kind: Kind }>;

export const evaluatorInput = z.strictObject({
  /** Names the evaluator to change. */
  evaluatorId: id.optional(),
  name,
  config: evaluatorConfig,
});

/** The definition that an evaluator writes. */
export function definitionOf(name: string, config: EvaluatorConfig): Definition {
  if (config.kind === "assertion") return booleanDefinition(name);
  return { name, type: "decimal", min: 0, max: 100, direction: "higher", passAt: config.passAt };
}

export function describeEvaluator(config: EvaluatorConfig): string {
  if (config.kind === "judge") return `Judged by ${config.model.model}, passing at ${config.passAt}`;

  const value = config.check === "json" ? "" : ` ${config.value ?? "{{expected}}"}`;
  const check = CHECK_NAMES[config.check];
  return config.not ? `Not: ${check.toLowerCase()}${value}` : check + value;
}
