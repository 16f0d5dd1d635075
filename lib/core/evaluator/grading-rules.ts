// The rules by which evaluators grade have numbered editions. Scores compare only if they were given by the same rules.
import { traitsOf, type EvaluatorConfig } from "./schema";

/** Of whatever was stored before the rules had a number. */
export const FIRST_RULES = 1;

/** Changed the checks of text, tools and commands. Judges see tools' results, and no evaluator sees reasoning. */
export const SECOND_RULES = 2;

/** Any change to what an evaluator gives for the same output needs a new edition, named in the `rules` of its kind. */
export const CURRENT_RULES = 2;

/** Of a pass that was begun under earlier rules and went on under later ones. It compares with no other. */
export const MIXED_RULES = 0;

const lastChangeTo = (config: EvaluatorConfig) => traitsOf(config).rules ?? FIRST_RULES;

/** The edition that a pass was graded under, if that graded otherwise than today's does. */
export function outdatedRules(config: EvaluatorConfig, rules: number = FIRST_RULES): number | undefined {
  return rules < lastChangeTo(config) ? rules : undefined;
}

/** What two passes have in common exactly where they measure in the same way. */
export function withRules(config: EvaluatorConfig, rules: number = FIRST_RULES): object {
  const edition = Math.min(rules, lastChangeTo(config));
  return edition === FIRST_RULES ? config : { config, rules: edition };
}
