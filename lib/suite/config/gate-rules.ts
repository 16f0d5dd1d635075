import { traitsOf } from "@/lib/core/agent/schema";
import { OWN_CHECKS } from "@/lib/core/case/spec";
import type { NamedArm } from "@/lib/core/compare/report";
import { definitionOf } from "@/lib/core/evaluator/schema";
import { ruleFrom, unusableSetting, type GateRules } from "@/lib/core/gate/rules";
import { booleanDefinition, type Definition } from "@/lib/core/score/scores";
import { own } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { suggest } from "./explain";
import { VALIDATION } from "./graders";
import type { RunPlan } from "./plan-run";
import type { Suite } from "./read-suite";

function definitionsOf({ suite, graders }: RunPlan): Definition[] {
  return [
    ...graders.map(({ name, config }) => definitionOf(name, config)),
    ...Object.values(suite.agents).flatMap((agent) => traitsOf(agent).scoreColumns ?? []),
  ];
}

function checkCaseIds(suite: Suite, score: string, ids: string[], known: string[]): void {
  const index = ids.findIndex((id) => !known.includes(id));
  const id = ids[index];
  if (id === undefined) return;
  throw suite.fault(
    ["gate", score, "mustPass", index],
    `The suite has no case ${quote(id)}. ${suggest(id, known)}`,
  );
}

/** The suite's `gate` as rules. It refuses a setting that cannot apply. */
export function gateRulesOf(plan: RunPlan, baselines: NamedArm[] = []): GateRules {
  const { suite, graders, allCaseIds } = plan;
  if (!suite.gate) return [];
  const definitions = definitionsOf(plan);
  // These scores are not part of this run, so the gate can only ignore them.
  const absent = [
    ...baselines.flatMap(({ evidence }) => evidence.series.map(({ definition }) => definition)),
    ...(suite.validation ? [booleanDefinition(VALIDATION.name)] : []),
  ];

  const named = Object.entries(suite.gate).map(([name, settings]) => {
    const known = settings.ignore ? [...definitions, ...absent] : definitions;
    const definition = known.find((other) => other.name === name);
    if (!definition) {
      const names = [...new Set(known.map((other) => other.name))];
      throw suite.fault(["gate", name], `No evaluator is called ${quote(name)}. ${suggest(name, names)}`);
    }

    const unusable = unusableSetting(settings, definition);
    if (unusable) throw suite.fault(["gate", name, unusable.setting], unusable.reason);
    checkCaseIds(suite, name, settings.mustPass ?? [], allCaseIds);
    return { name, ...ruleFrom(settings) };
  });

  // Cases' own checks and the validation must all pass, unless the gate has its own settings for that score.
  const demanded = [OWN_CHECKS.name, VALIDATION.name].filter(
    (name) => graders.some((grader) => grader.name === name) && !own(suite.gate ?? {}, name),
  );
  return [...named, ...demanded.map((name) => ({ name, allPass: true }))];
}
