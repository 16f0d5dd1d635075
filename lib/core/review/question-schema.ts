import { z } from "zod";
import type { Definition, ScoreType } from "../score/scores";
import { areDistinct, choiceOptions, integerBetween, name, numberBetween } from "../values/schemas";
import { columnKey } from "../values/text";
import { LABEL_COLUMNS } from "./scenario";

export const SCORE_TYPES: Record<ScoreType, string> = {
  boolean: "Yes or no",
  integer: "Whole number",
  decimal: "Decimal number",
  single_choice: "One choice",
  multiple_choice: "Several choices",
  text: "Text",
};

export const LARGEST_NUMBER = 1_000_000;

export const MOST_QUESTIONS = 20;

export const questionName = name.refine(
  (text) => areDistinct([text, ...LABEL_COLUMNS].map(columnKey)),
  "Every label already has a column of this name. Choose another.",
);

const direction = z.enum(["higher", "lower"]).default("higher");

function scale<Type extends string>(type: Type, bound: z.ZodNumber) {
  return z
    .strictObject({
      name: questionName,
      type: z.literal(type),
      direction,
      min: bound,
      max: bound,
      passAt: numberBetween(-LARGEST_NUMBER, LARGEST_NUMBER).optional(),
    })
    .refine(({ min, max }) => min < max, { path: ["max"], error: "Enter more than the lowest value." })
    .refine(({ min, max, passAt = min }) => passAt >= min && passAt <= max, {
      path: ["passAt"],
      error: "Enter a value within the range.",
    });
}

export const question = z.discriminatedUnion("type", [
  z.strictObject({ name: questionName, type: z.literal("boolean"), direction }),
  scale("integer", integerBetween(-LARGEST_NUMBER, LARGEST_NUMBER)),
  scale("decimal", numberBetween(-LARGEST_NUMBER, LARGEST_NUMBER)),
  z.strictObject({
    name: questionName,
    type: z.enum(["single_choice", "multiple_choice"]),
    options: choiceOptions,
  }),
  z.strictObject({ name: questionName, type: z.literal("text") }),
]);

export function definitionOfQuestion(given: z.output<typeof question>): Definition {
  const passAt = "passAt" in given ? (given.passAt ?? null) : null;
  return { min: null, max: null, direction: "higher", ...given, passAt };
}
