import { isRate, type Definition } from "../score/scores";

/** What a gate asks of one score. By default the score must not be worse or, with no baseline, must always pass. */
export interface ScoreRule {
  ignore?: boolean;
  /** The lowest pass rate, or the worst mean. `any` counts as a floor, but accepts any figure. */
  floor?: number | "any";
  /** Every attempt must pass, even where there is a baseline. */
  allPass?: boolean;
  /** The largest drop allowed, which replaces the “not worse” check. */
  maxDrop?: number;
  /** The ids of cases that must pass. */
  mustPass?: string[];
  /** The share of the cases that must have a score. */
  minCoverage?: number;
  /** No case may regress, lack a score or be unmatched. */
  strict?: boolean;
}

/** Names a score. Its `id` is needed only where two scores could have one name. */
export interface ScoreRef {
  name: string;
  id?: string;
}

export type GateRules = (ScoreRef & ScoreRule)[];

export function refersTo(ref: ScoreRef, score: Required<ScoreRef>): boolean {
  return ref.id === undefined ? ref.name === score.name : ref.id === score.id;
}

/** The settings that a suite and `assay ci` have in common. */
export interface ScoreSettings extends Omit<ScoreRule, "floor" | "allPass"> {
  minPassRate?: number;
}

export function ruleFrom({ minPassRate, ...settings }: ScoreSettings): ScoreRule {
  return { ...settings, floor: minPassRate };
}

/** The first setting that cannot apply to this score, and why. */
export function unusableSetting(
  { ignore, ...settings }: ScoreSettings,
  definition: Definition,
): { setting: keyof ScoreSettings; reason: string } | undefined {
  const { name } = definition;
  const { minPassRate, maxDrop, mustPass = [] } = settings;
  const given = (Object.keys(settings) as (keyof typeof settings)[]).find(
    (key) => settings[key] !== undefined,
  );
  if (ignore && given) return { setting: given, reason: `${name} is ignored, so it takes no other rule.` };

  if (!isRate(definition) && (minPassRate !== undefined || mustPass.length > 0))
    return {
      setting: minPassRate === undefined ? "mustPass" : "minPassRate",
      reason: `${name} has no pass mark, so it neither passes nor fails.`,
    };

  if (isRate(definition) && (maxDrop ?? 0) >= 1)
    return { setting: "maxDrop", reason: "Give a share below 1, such as 0.03 for 3 points." };
  return undefined;
}
