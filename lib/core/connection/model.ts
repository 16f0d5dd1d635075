import { z } from "zod";
import { integerBetween, line, numberBetween } from "../values/schemas";

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

/** A connection's id or name. */
export const connectionRef = z
  .string("Choose a connection.")
  .min(1, "Choose a connection.")
  .pipe(line("a connection"));

/** What a model agent and a judge have in common. A parameter that is left out is not sent. */
export const modelSettings = z.strictObject({
  model: z.strictObject({ connection: connectionRef, model: line("the model's name") }),
  temperature: numberBetween(0, 2).optional(),
  topP: numberBetween(0, 1).optional(),
  maxOutputTokens: integerBetween(1, 10_000_000).optional(),
  seed: integerBetween(0, 2_147_483_647).optional(),
  reasoningEffort: z.enum(REASONING_EFFORTS).optional(),
});

export type ModelSettings = z.output<typeof modelSettings>;
