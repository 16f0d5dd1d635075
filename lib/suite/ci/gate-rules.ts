import { invalid } from "@/lib/core/errors";
import { DEFAULT_MIN_COVERAGE } from "@/lib/core/gate/coverage";
import type { ReleaseRecord } from "@/lib/core/gate/release-api";
import { ruleFrom, unusableSetting, type GateRules, type ScoreSettings } from "@/lib/core/gate/rules";
import type { Definition } from "@/lib/core/score/scores";
import { quote } from "@/lib/core/values/text";
import { suggest } from "../config/explain";

export interface GateOptions {
  minPassRate?: number;
  maxDrop?: number;
  minCoverage?: number;
  strict?: boolean;
  ignore?: string[];
}

const FLAGS: Partial<Record<keyof ScoreSettings, string>> = {
  minPassRate: "--min-pass-rate",
  maxDrop: "--max-drop",
  minCoverage: "--min-coverage",
  strict: "--strict",
};

interface Scores {
  /** The score that the flags apply to. */
  primary: Definition;
  /** The names of the job's scores, and of the baseline's. */
  names: string[];
  hasBaseline: boolean;
  publishGate?: ReleaseRecord["gate"];
}

/** The publish gate's checks are added to the job's, so the defaults must not overrule its settings. */
function rulesFromPublishGate(gate: Scores["publishGate"]): GateRules {
  if (!gate) return [];
  const { series, floor, minCoverage, ignore } = gate;
  return [
    {
      name: series.name,
      floor: floor === null ? undefined : "any",
      minCoverage: minCoverage < DEFAULT_MIN_COVERAGE ? minCoverage : undefined,
    },
    ...ignore.map((name) => ({ name, ignore: true })),
  ];
}

/** Turns the job's flags into gate rules, and refuses a flag that cannot apply. */
export function gateRulesOf(
  { minPassRate, maxDrop, minCoverage, strict, ignore = [] }: GateOptions,
  { primary, names, hasBaseline, publishGate }: Scores,
): GateRules {
  const unknown = ignore.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw invalid(`--ignore: no score is called ${quote(unknown)}. ${suggest(unknown, [...new Set(names)])}`);
  if (!hasBaseline && (strict || maxDrop !== undefined))
    throw invalid(
      `${strict ? FLAGS.strict : FLAGS.maxDrop} needs a baseline. Give --baseline, or pin one on the dataset.`,
    );

  const settings = { minPassRate, maxDrop, minCoverage, strict };
  const unusable = unusableSetting({ ...settings, ignore: ignore.includes(primary.name) }, primary);
  if (unusable) throw invalid(`${FLAGS[unusable.setting]}: ${unusable.reason}`);

  const isSet = Object.values(settings).some((value) => value !== undefined);
  return [
    ...rulesFromPublishGate(publishGate),
    ...(isSet ? [{ name: primary.name, ...ruleFrom(settings), ignore: false }] : []),
    ...ignore.map((name) => ({ name, ignore: true })),
  ];
}
