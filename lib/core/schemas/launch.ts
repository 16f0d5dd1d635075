import { z } from "zod";
import { id, integerBetween, name } from "./common";

export const MAX_ATTEMPTS = 1_000_000;

const distinct = (ids: string[]) => new Set(ids).size === ids.length;

export const launchPlan = z.strictObject({
  datasetId: id,
  /** Without it, the latest. */
  datasetVersion: integerBetween(1, 2 ** 31 - 1).optional(),
  /** Runs only the cases of this slice's latest version. */
  sliceId: id.optional(),
  /** The first is the baseline. */
  snapshotIds: z.array(id).min(1, "Choose an agent.").max(2, "Choose at most two agents."),
  /** The first gives the primary score. */
  evaluatorIds: z
    .array(id)
    .max(20, "Choose at most 20 evaluators.")
    .refine(distinct, "Choose each evaluator once."),
  repetitions: integerBetween(1, 20).default(1),
  concurrency: integerBetween(1, 256).default(8),
});

export type LaunchPlan = z.output<typeof launchPlan>;

export const launchInput = launchPlan.extend({
  name: name.optional(),
  /** Sent again with the same key, a launch returns the experiments that it already made. */
  requestKey: z
    .string()
    .regex(/^[\x20-\x7e]{1,100}$/, "Use 1 to 100 printable ASCII characters.")
    .optional(),
});
