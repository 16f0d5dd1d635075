import type { Arm, SeriesInfo } from "../compare/arm";
import type { EarlyStop } from "../compare/early-stop";
import type { ScoreSource } from "../score/scores";
import type { Cell } from "../stats/cells";
import type { ScoreRef } from "./rules";

export interface ScoredCase {
  caseId: string;
  contentHash: string;
  /** One cell for each repetition. */
  cells: Cell[];
}

/** One series, with the cases that it covers. */
export interface GateSeries extends Required<ScoreRef> {
  info: SeriesInfo;
  cases: ScoredCase[];
  earlyStop?: EarlyStop;
  /** For a model judge: its whole experiment, where that has people's labels. */
  labelled?: Arm;
}

/** An agent's scores. Each may come from another experiment, and an evaluator's versions are in the order of grading. */
export interface GateSide {
  name: string;
  series: GateSeries[];
}

export interface GateEvidence {
  candidate: GateSide;
  baseline?: GateSide;
  /** The id of the primary score. Defaults to the candidate's first. */
  primaryId?: string;
  /** How many candidates are set against this baseline. Each is one more chance of a false alarm. */
  candidates?: number;
  /** The current content hash of each case, by id. Set if cases may have changed since they ran. */
  currentCases?: ReadonlyMap<string, string>;
}

/** The id of a score that no evaluator gives. */
export function scoreId(source: ScoreSource, definitionId: string): string {
  return `${source}:${definitionId}`;
}

/** A score's id is the same for every version of its evaluator. In a suite, evaluators are known by name. */
function scoreOf({ evaluator, source, definitionId, definition: { name } }: SeriesInfo): Required<ScoreRef> {
  if (evaluator) return { id: evaluator.id, name: evaluator.name };
  return { id: scoreId(source, source === "judge" ? name : definitionId), name };
}

/** Labels and posted scores come when someone gives them, so no run can be expected to have them. */
export function isGivenLater({ source, isPosted }: Pick<SeriesInfo, "source" | "isPosted">): boolean {
  return source === "human" || !!isPosted;
}

/** An arm's series, except pairwise ones and samples picked by a filter, which say nothing of one agent on all cases. */
export function seriesIn(arm: Arm): GateSeries[] {
  const { series, cases, earlyStop } = arm;
  const hasLabels = series.some(({ review }) => review);
  return series.flatMap((info, index) => {
    if (info.isPairwise || info.review?.isFiltered) return [];
    const scored = cases
      .map(({ caseId, contentHash, cells }) => ({ caseId, contentHash, cells: cells[index] ?? [] }))
      .filter(({ cells }) => cells.length > 0);
    const labelled = hasLabels && info.question !== undefined ? arm : undefined;
    return { ...scoreOf(info), info, cases: scored, earlyStop, labelled };
  });
}

/** Narrows a baseline to cases that were picked on purpose, so that its other cases do not count as missing. */
export function narrowedTo(arm: Arm, caseIds: string[]): Arm {
  const ids = new Set(caseIds);
  return { ...arm, cases: arm.cases.filter(({ caseId }) => ids.has(caseId)) };
}

export function currentOnly(cases: ScoredCase[], current: GateEvidence["currentCases"]): ScoredCase[] {
  return current ? cases.filter(({ caseId, contentHash }) => current.get(caseId) === contentHash) : cases;
}
