import { z } from "zod";
import { modelSettings } from "../../connection/model";
import { numberBetween } from "../../values/schemas";
import { evaluatorKind } from "./kind";

export const similarity = evaluatorKind({
  label: "Similarity",
  schema: modelSettings.pick({ model: true }).extend({
    kind: z.literal("similarity"),
    passAt: numberBetween(-1, 1).default(0.8),
  }),
  traits: ({ model: { model }, passAt }) => ({
    sentence: `Close to the expected answer by ${model}, from ${passAt}`,
    score: { type: "decimal", min: -1, max: 1, passAt },
    rules: 2,
    model,
  }),
});
