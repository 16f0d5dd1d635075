import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { useCase } from "../use-case";
import { findScenario, lockReview } from "./find-review";
import { setHolds } from "./holds";
import { ownRaterId } from "./raters";

/** Gives a scenario back to the pool, to be dealt to anyone but the caller. */
export const skipScenario = useCase({
  permission: "review.annotate",
  input: z.strictObject({ scenarioId: id }),
  async run({ scenarioId }, context) {
    const { review } = await findScenario(context, scenarioId);
    const owner = { teamId: context.teamId, reviewId: review.id, raterId: await ownRaterId(context) };

    await context.db.$transaction(async (tx) => {
      await lockReview(tx, review.id);
      await setHolds(tx, owner, [scenarioId], null);
    });
  },
});
