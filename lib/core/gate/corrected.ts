// Where people's labels contradict a judge, the gate goes by the corrected figure, as a comparison does.
import type { Arm } from "../compare/arm";
import { checkByPeople, correctedFigure } from "../compare/corrected";
import { correctedDefinition, withCorrection } from "../compare/deciding";
import { pairCases } from "../compare/pairing";
import type { Definition } from "../score/scores";
import type { Summary } from "../stats/summarize";
import type { Change } from "./changes";
import type { GateSeries, ScoredCase } from "./evidence";

function casesAmong({ cases }: Arm, counted: ScoredCase[]) {
  const ids = new Set(counted.map(({ caseId }) => caseId));
  return cases.filter(({ caseId }) => ids.has(caseId));
}

/** The pass rate that a floor is held to, over the `counted` cases. */
export function correctedLevel(
  { labelled, info }: GateSeries,
  counted: ScoredCase[],
  own: { definition: Definition; summary: Summary },
): typeof own {
  const corrected = labelled && correctedFigure({ ...labelled, cases: casesAmong(labelled, counted) }, info);
  const { definition, summary } = own;
  if (!corrected || summary.figure === null) return own;

  const { figure, interval } = corrected;
  if (interval[0] <= summary.figure && summary.figure <= interval[1]) return own;
  return {
    definition: correctedDefinition(definition),
    summary: { ...summary, figure, interval, passed: figure * summary.coverage.graded },
  };
}

/** `change` is over the `counted` cases of the candidate. */
export function correctedChange(
  baseline: GateSeries,
  candidate: GateSeries,
  counted: ScoredCase[],
  change: Change,
): Change {
  const first = baseline.labelled;
  const second = candidate.labelled;
  if (!first || !second) return change;

  const { paired } = pairCases(first.cases, casesAmong(second, counted));
  const { corrected } = checkByPeople([first, second], paired, candidate.info, change) ?? {};
  return corrected?.contradictsJudge ? withCorrection(change, corrected) : change;
}
