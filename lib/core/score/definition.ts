import { z } from "zod";
import { caseId } from "../dataset/schema";
import { invalid } from "../errors";
import { definitionOf, evaluatorWith, type EvaluatorConfig } from "../evaluator/schema";
import { MAX_REPETITIONS } from "../experiment/attempts";
import { SCORE_TYPES } from "../review/question-schema";
import { choiceOptions, id, integerBetween, line, name, numberBetween, requestKey } from "../values/schemas";
import type { Definition, ScoreType } from "./scores";

const bound = numberBetween(-1_000_000, 1_000_000).optional();

export const definitionInput = z
  .strictObject({
    name,
    type: z.enum(Object.keys(SCORE_TYPES) as ScoreType[]),
    min: bound,
    max: bound,
    direction: z.enum(["higher", "lower"]).optional().describe("Which way is better. Without it, higher."),
    passAt: bound,
    options: choiceOptions.optional(),
  })
  .superRefine(({ type, min, max, passAt, options, direction }, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: "custom", path: [field], message });
    for (const [field, value] of Object.entries({ min, max, passAt })) {
      if (value !== undefined && !isNumeric(type)) refuse(field, "Only a number takes this.");
    }
    if ((min === undefined) !== (max === undefined)) refuse("max", "Give both min and max, or neither.");
    if ((min ?? 0) >= (max ?? Infinity)) refuse("max", "Enter more than the lowest value.");
    if (passAt !== undefined && (passAt < (min ?? passAt) || passAt > (max ?? passAt)))
      refuse("passAt", "Enter a value within the range.");
    if (options && !type.endsWith("_choice")) refuse("options", "Only a choice has options.");
    if (direction === "lower" && type !== "boolean" && !isNumeric(type))
      refuse("direction", "Only a number or a boolean takes this.");
  });

export type DefinitionInput = z.output<typeof definitionInput>;

function isNumeric(type: ScoreType): boolean {
  return type === "integer" || type === "decimal";
}

/** Fills in a definition's omitted settings from the evaluator that will write it, if there is one. */
export function completeDefinition(
  { name, type, ...given }: DefinitionInput,
  config?: EvaluatorConfig,
): Definition {
  const written = config && definitionOf(name, config);
  const options = given.options ?? written?.options;
  if (type.endsWith("_choice") && !options) throw invalid("Give the options.", "options");

  return {
    name,
    type,
    min: given.min ?? written?.min ?? null,
    max: given.max ?? written?.max ?? null,
    direction: given.direction ?? "higher",
    passAt: given.passAt ?? written?.passAt ?? null,
    ...(options && { options }),
  };
}

/** Why the evaluator cannot write this definition, if that is so. */
export function definitionMismatch(definition: Definition, config: EvaluatorConfig): string | undefined {
  const written = definitionOf(definition.name, config);
  const labels = ({ options }: Definition) => JSON.stringify(options);

  if (isNumeric(written.type) ? !isNumeric(definition.type) : written.type !== definition.type)
    return `This evaluator writes the type ${written.type}, not ${definition.type}.`;
  if (labels(written) !== labels(definition)) return "This evaluator has other options than the definition.";
  if (!isNumeric(written.type)) return undefined;

  if (definition.min !== null && (definition.min !== written.min || definition.max !== written.max))
    return `This evaluator scores from ${written.min} to ${written.max}.`;
  if (definition.passAt !== null && definition.passAt !== written.passAt)
    return `The definition passes at ${definition.passAt}, and the evaluator at ${written.passAt}.`;
  return undefined;
}

export const evaluatorSetup = z
  .strictObject({
    requestKey,
    definition: definitionInput.optional(),
    definitionId: id.optional().describe("In place of `definition`."),
    config: evaluatorWith(
      name.optional().describe("Without it, the definition's, with a number if that is taken."),
    ),
  })
  .refine(({ definition, definitionId }) => !definition !== !definitionId, {
    path: ["definition"],
    error: "Give either definition or definitionId.",
  });

export const scoreInput = z.strictObject({
  experimentId: id,
  caseId,
  repetition: integerBetween(1, MAX_REPETITIONS).default(1),
  definitionId: id,
  value: z.union([z.boolean(), z.number(), z.string().max(100)]).describe("For a choice, its label."),
  reference: line("a reference").describe(
    "Your own name for this score. A second one with it, for the same attempt and definition, is refused.",
  ),
  comment: z.string().max(10_000).optional(),
});

export type PostedValue = z.output<typeof scoreInput>["value"];
