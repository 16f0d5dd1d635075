import type { Contest } from "@/lib/core/compare/overall";
import { reportOf, type NamedArm, type Report } from "@/lib/core/compare/report";
import { defaultPrimary } from "@/lib/core/compare/selection";
import {
  checkAllPassed,
  checkDrop,
  checkFloor,
  checkFooting,
  checkVerdict,
  gateOutcome,
  type GateCheck,
} from "@/lib/core/gate";
import type { SuiteFile } from "@/lib/core/schemas/suite";
import { figureOf } from "@/lib/core/scores";
import { isGraded } from "@/lib/core/stats/cells";
import { summarize } from "@/lib/core/stats/summarize";
import { quote } from "@/lib/core/text";
import { OWN_CHECKS, VALIDATION } from "../suite/graders";
import type { Suite } from "../suite/read-suite";

function summariesOf({ evidence: { series, cases } }: NamedArm) {
  return series.map(({ definition }, index) => {
    const cells = cases.map((item) => item.cells[index] ?? []);
    return { definition, cells, ...summarize(cells, definition) };
  });
}

type Summaries = ReturnType<typeof summariesOf>;

export interface Comparison {
  baseline: NamedArm;
  candidates: NamedArm[];
  report: Report;
}

/** Without stored baselines, the first arm is the baseline of the others. */
function comparisonsOf(arms: NamedArm[], baselines?: (NamedArm | undefined)[]): Comparison[] {
  const groups = baselines
    ? [...new Set(baselines)]
        .filter((arm) => arm !== undefined)
        .map((baseline) => [baseline, ...arms.filter((_, index) => baselines[index] === baseline)])
    : [arms];

  return groups.flatMap(([baseline, ...candidates]) => {
    const [first] = candidates;
    if (!baseline || !first) return [];
    // The suite's first evaluator decides even if the baseline lacks it, as another would answer another question.
    const [own] = first.evidence.series;
    const primary = own?.source === "judge" ? own : defaultPrimary(baseline.evidence, first.evidence);
    return { baseline, candidates, report: reportOf([baseline, ...candidates], primary) };
  });
}

function checkMustPass(
  { evidence }: NamedArm,
  { definition, cells }: Summaries[number],
  ids: string[],
): GateCheck[] {
  return evidence.cases.flatMap(({ caseId }, index): GateCheck[] => {
    if (!ids.includes(caseId)) return [];
    const own = cells[index] ?? [];
    const subject = `${quote(caseId)} must pass ${definition.name}`;
    if (own.some((cell) => cell === "failed" || (isGraded(cell) && figureOf(cell, definition) < 1)))
      return [{ outcome: "fails", sentence: `${subject}, and does not.` }];
    return [
      own.every(isGraded)
        ? { outcome: "holds", sentence: `${subject}, and does.` }
        : { outcome: "undecided", sentence: `${subject}, and has no score.` },
    ];
  });
}

function checkByGate(
  gate: NonNullable<SuiteFile["gate"]>,
  arm: NamedArm,
  summaries: Summaries,
  contest: Contest | undefined,
): GateCheck[] {
  return Object.entries(gate).flatMap(([name, { minPassRate, maxDrop, mustPass = [] }]): GateCheck[] => {
    const summary = summaries.find(({ definition }) => definition.name === name);
    if (!summary) return [{ outcome: "undecided", sentence: `It has no score on ${name}.` }];

    const { definition } = summary;
    const checks = checkMustPass(arm, summary, mustPass.map(String));
    if (minPassRate !== undefined) checks.unshift(checkFloor(definition, summary, minPassRate));
    if (maxDrop === undefined) return checks;

    const series = contest?.series.find((item) => item.definition.name === name);
    const change = series && {
      verdict: series.verdict,
      difference: series.estimate?.difference ?? null,
      interval: series.estimate?.interval ?? null,
    };
    const lack = `There is no baseline${contest ? ` graded by this very ${name}` : ""}, so no drop can be ruled out. Give one with --baseline.`;
    return [
      ...checks,
      change ? checkDrop(definition, change, maxDrop) : { outcome: "undecided", sentence: lack },
    ];
  });
}

/** What a case or the validation demands must all pass, unless the gate sets its own terms for that score. */
function checkUngated(gate: SuiteFile["gate"], summaries: Summaries): GateCheck[] {
  const demanded = summaries.filter(
    ({ definition: { name }, coverage }) =>
      [OWN_CHECKS.name, VALIDATION.name].some((other) => other === name) &&
      !gate?.[name] &&
      coverage.graded + coverage.errored > 0,
  );
  return demanded.map((summary) => checkFloor(summary.definition, summary, 1));
}

function footingOf(
  { series, unmatched, unshared }: Contest,
  cases: number,
  summaries: Summaries,
): GateCheck[] {
  return checkFooting({
    cases,
    paired: cases - unmatched.revised - unmatched.onlyCandidate,
    series: summaries.map(({ definition: { name }, coverage }) => ({
      name,
      coverage,
      verdict: series.find(({ definition }) => definition.name === name)?.verdict,
      isInBaseline: unshared.baseline.some(({ definition }) => definition.name === name),
    })),
  });
}

/** The figures of a finished run, and what its gate says of each arm that is not the baseline. */
export function judgeRun({ gate }: Suite, arms: NamedArm[], baselines?: (NamedArm | undefined)[]) {
  const summaries = arms.map(summariesOf);
  const comparisons = comparisonsOf(arms, baselines);
  const contests = new Map(
    comparisons.flatMap(({ candidates, report }) =>
      candidates.map((arm, index) => [arm, report.contests[index]]),
    ),
  );
  const tested = contests.size > 0 ? [...contests.keys()] : arms;

  const checks = tested.flatMap((arm) => {
    const [own = [], contest] = [summaries[arms.indexOf(arm)], contests.get(arm)];
    const gated = gate ? checkByGate(gate, arm, own, contest) : [];
    const usesBaseline =
      gated.length === 0 || Object.values(gate ?? {}).some(({ maxDrop }) => maxDrop !== undefined);
    const isJudged = (name: string) => gated.length === 0 || gate?.[name]?.maxDrop !== undefined;
    const found =
      gated.length > 0 ? [...gated, ...checkUngated(gate, own)] : contest ? [] : checkAllPassed(own);
    // A gate that has nothing to say of these cases must not pass them unseen.
    const verdict = gated.length === 0 && contest ? [checkVerdict(contest.verdict, contest.headline)] : [];
    if (contest && usesBaseline && gateOutcome([...verdict, ...found]) === "holds")
      found.push(
        ...footingOf(
          contest,
          arm.evidence.cases.length,
          own.filter(({ definition }) => isJudged(definition.name)),
        ),
      );
    return [
      ...verdict,
      ...found.map((check) =>
        arms.length > 1 ? { ...check, sentence: `${arm.name}: ${check.sentence}` } : check,
      ),
    ];
  });
  return { arms, summaries, comparisons, checks, outcome: gateOutcome(checks) };
}

export type Judged = ReturnType<typeof judgeRun>;
