import { z } from "zod";
import { connectionRef, modelSettings } from "../connection/model";
import { PREFERENCE } from "../review/preference";
import { booleanDefinition, type ChoiceOption, type Definition } from "../score/scores";
import { asText } from "../values/json";
import { choiceOptions, id, line, name, numberBetween, template } from "../values/schemas";
import { assertionConfig, CHECK_NAMES, takesValueToFind } from "./assertion";

export const SCALES = {
  score: "A score from 0 to 100",
  boolean: "Pass or fail",
  choice: "One of several choices",
  pairwise: "The better of two outputs",
} as const;

export type Scale = keyof typeof SCALES;

export const DEFAULT_PASS_MARK = 80;

const scaleSettings = {
  /** For a score. */
  passAt: numberBetween(0, 100).default(DEFAULT_PASS_MARK),
  /** For a choice. */
  options: choiceOptions.optional(),
};

function checkOptions(
  { scale, options }: { scale?: Scale; options?: ChoiceOption[] },
  context: z.RefinementCtx,
) {
  const passing = new Set(options?.map((option) => option.passes));
  if (scale === "choice" ? passing.size === 2 : !options) return;
  const message =
    scale === "choice" ? "Give options that pass and options that fail." : "Only a choice has options.";
  context.addIssue({ code: "custom", path: ["options"], message });
}

const judge = modelSettings
  .extend({
    kind: z.literal("judge"),
    rubric: template.optional(),
    checklist: z.array(z.string().min(1).max(2000)).max(50).optional(),
    scale: z.enum(Object.keys(SCALES) as Scale[]).default("score"),
    ...scaleSettings,
    /** For a pairwise judge: asks once, with the baseline first. */
    oneOrder: z.boolean().optional(),
    /** What it cannot judge without. */
    needs: z
      .array(z.enum(["expected", "context", "checklist"]))
      .max(3)
      .optional(),
  })
  .refine(
    ({ rubric, checklist, needs }) => rubric?.trim() || checklist?.length || needs?.includes("checklist"),
    {
      path: ["rubric"],
      error: "Say what a good output is, in a rubric or a checklist.",
    },
  )
  .superRefine(checkOptions);

const similarity = modelSettings.pick({ model: true }).extend({
  kind: z.literal("similarity"),
  passAt: numberBetween(-1, 1).default(0.8),
});

const tool = z
  .strictObject({
    kind: z.literal("tool"),
    connection: connectionRef,
    path: line("a path", 2000).optional(),
    scale: z.enum(["score", "boolean", "choice"]).default("boolean"),
    ...scaleSettings,
  })
  .superRefine(checkOptions);

export const evaluatorConfig = z.discriminatedUnion("kind", [assertionConfig, judge, similarity, tool]);

/** As a suite has it, with its name inside. */
export function evaluatorWith<Name extends z.ZodType<string | undefined>>(name: Name) {
  return z.discriminatedUnion("kind", [
    assertionConfig.safeExtend({ name }),
    judge.safeExtend({ name }),
    similarity.safeExtend({ name }),
    tool.safeExtend({ name }),
  ]);
}

export type EvaluatorConfig = z.output<typeof evaluatorConfig>;

export type EvaluatorKind = EvaluatorConfig["kind"];

export type EvaluatorConfigOf<Kind extends EvaluatorKind> = Extract<EvaluatorConfig, { kind: Kind }>;

export const EVALUATOR_KINDS: Record<EvaluatorKind, string> = {
  assertion: "Assertion",
  judge: "Judge",
  similarity: "Similarity",
  tool: "Validator",
};

export const evaluatorInput = z.strictObject({
  /** Names the evaluator to change. */
  evaluatorId: id.optional(),
  name,
  config: evaluatorConfig,
});

export function isPairwiseJudge(config: EvaluatorConfig): boolean {
  return config.kind === "judge" && config.scale === "pairwise";
}

export function runsOwnChecks(config: EvaluatorConfig): boolean {
  return config.kind === "assertion" && config.check === "caseChecks";
}

/** The definition that an evaluator writes. */
export function definitionOf(name: string, config: EvaluatorConfig): Definition {
  const plain = booleanDefinition(name);
  if (config.kind === "assertion") return plain;
  if (config.kind === "similarity")
    return { ...plain, type: "decimal", min: -1, max: 1, passAt: config.passAt };

  const definitions: Record<Scale, Definition> = {
    score: { ...plain, type: "decimal", min: 0, max: 100, passAt: config.passAt },
    boolean: plain,
    choice: { ...plain, type: "single_choice", options: config.options },
    pairwise: { ...PREFERENCE, name },
  };
  return definitions[config.scale];
}

export function describeEvaluator(config: EvaluatorConfig): string {
  if (config.kind === "similarity")
    return `Close to the expected answer by ${config.model.model}, from ${config.passAt}`;
  if (config.kind === "assertion") {
    const value = takesValueToFind(config.check) ? ` ${asText(config.value ?? "{{expected}}")}` : "";
    const check = CHECK_NAMES[config.check];
    return config.not ? `Not: ${check.charAt(0).toLowerCase()}${check.slice(1)}${value}` : check + value;
  }

  const passing = config.options?.filter((option) => option.passes).map(({ label }) => label);
  const how: Record<Scale, string> = {
    score: `passing at ${config.passAt}`,
    boolean: "pass or fail",
    choice: `passing on ${passing?.join(" or ")}`,
    pairwise: "side by side",
  };
  const who = config.kind === "judge" ? `Judged by ${config.model.model}` : `Checked by an app`;
  return `${who}, ${how[config.scale]}`;
}
