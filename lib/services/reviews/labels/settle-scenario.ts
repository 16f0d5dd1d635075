import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { labelContent } from "@/lib/core/schemas/review";
import { useCase } from "../../use-case";
import { storeLabel } from "./save-label";

/** The settled value leads in every figure. The raters' own labels stay, and agreement is still theirs. */
export const settleScenario = useCase({
  permission: "review.manage",
  input: z.strictObject({ scenarioId: id, content: labelContent }),
  run: (label, context) => storeLabel(context, { ...label, kind: "settlement" }),
});
