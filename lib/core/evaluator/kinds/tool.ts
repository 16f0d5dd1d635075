import { z } from "zod";
import { connectionRef } from "../../connection/model";
import { line } from "../../values/schemas";
import { checkOptions, scaleSettings, scaleTraits } from "../scale";
import { evaluatorKind } from "./kind";

export const tool = evaluatorKind({
  label: "Validator",
  schema: z
    .strictObject({
      kind: z.literal("tool"),
      connection: connectionRef,
      path: line("a path", 2000).optional(),
      scale: z.enum(["score", "boolean", "choice"]).default("boolean"),
      ...scaleSettings,
    })
    .superRefine(checkOptions),
  traits: (config) => ({ ...scaleTraits("Checked by an app", config), rules: 2 }),
});
