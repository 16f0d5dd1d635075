import { useCase } from "../../use-case";
import { labelInput, storeLabel } from "./save-label";

/** The settled value is used in every figure. The raters' own labels stay, and agreement is still measured on them. */
export const settleScenario = useCase({
  permission: "review.manage",
  input: labelInput,
  run: (label, context) => storeLabel(context, { ...label, kind: "settlement" }),
});
