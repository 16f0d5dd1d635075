import { z } from "zod";
import { integerBetween, numberBetween } from "../values/schemas";

const limit = numberBetween(0, 1_000_000_000).optional();

/** In USD. An omitted cap is removed. */
export const capsInput = z.strictObject({
  budgetUsd: limit,
  judgeCapUsd: limit,
  groupCallLimit: integerBetween(1, 100_000_000).default(1000),
});
