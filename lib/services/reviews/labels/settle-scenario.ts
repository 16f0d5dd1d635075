import { useCase } from "../../use-case";
import { labelInput, storeLabel } from "./save-label";

/** The settled value leads in every figure. The raters' own labels stay, and agreement is still theirs. */
export const settleScenario = useCase({
  permission: "review.manage",
  input: labelInput,
  run: (label, context) => storeLabel(context, { ...label, kind: "settlement" }),
});
