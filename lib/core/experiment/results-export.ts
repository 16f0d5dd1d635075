import type { SeriesInfo } from "../compare/arm";
import { ENOUGH_LABELS } from "../evaluator/judge-check";
import { coverageOf, isGraded, type Absence, type Cell } from "../stats/cells";
import { mean, standardDeviation } from "../stats/moments";
import type { Json } from "../values/json";

export interface ExportedScore {
  name: string;
  /** Null where there is no score, and then the comment says why. */
  value: number | boolean | string | null;
  data_type: "BOOLEAN" | "NUMERIC" | "CATEGORICAL";
  comment: string | null;
}

export interface ExportedAttempt {
  trace_id: string;
  question_id: string;
  repetition: number;
  question: Json;
  ground_truth_answer: Json | undefined;
  llm_answer: Json | undefined;
  status: string;
  error: string | null;
  latency_ms: number | null;
  cost_usd: number | null;
  scores: ExportedScore[];
}

export type NamedSeries = SeriesInfo & { name: string };

/** Series are never merged, so two of one name are told apart by their source. */
export function nameSeries(series: SeriesInfo[]): NamedSeries[] {
  const taken = new Set<string>();
  return series.map((info) => {
    let name = info.definition.name;
    let count = 0;
    while (taken.has(name)) name = `${info.definition.name} (${info.source}${count++ ? ` ${count}` : ""})`;
    taken.add(name);
    return { ...info, name };
  });
}

/** Several raters' yes and no average to a share, so a human series is always numeric. */
function dataTypeOf({ definition: { type }, source }: SeriesInfo): ExportedScore["data_type"] {
  if (source === "human") return "NUMERIC";
  return type === "boolean" ? "BOOLEAN" : type === "single_choice" ? "CATEGORICAL" : "NUMERIC";
}

const REASONS: Record<Absence, string> = {
  failed: "No output",
  errored: "Grading error",
  missing: "Not scored",
  skipped: "Skipped",
};

export function exportScore(
  series: NamedSeries,
  { cell, choice, comment }: { cell: Cell | null; choice: string | null; comment: string | null },
): ExportedScore {
  const data_type = dataTypeOf(series);
  if (cell === null || !isGraded(cell)) {
    const reason = cell === null ? "Not in the review's sample" : REASONS[cell];
    return { name: series.name, value: null, data_type, comment: comment ? `${reason}: ${comment}` : reason };
  }
  const value = mean([cell].flat());
  return {
    name: series.name,
    value: choice ?? (data_type === "BOOLEAN" && Number.isInteger(value) ? value === 1 : value),
    data_type,
    comment,
  };
}

/** Summarizes a series one case at a time. The case is the unit, so `avg` and `std` are over case means. */
export function scoreSummarizer(series: NamedSeries) {
  const caseMeans: number[] = [];
  const counts = { total_pairs: 0, errored: 0, missing: 0 };

  return {
    add(cases: Cell[][]) {
      const { graded, errored, failed, missing } = coverageOf(cases);
      counts.total_pairs += graded;
      counts.errored += errored;
      counts.missing += failed + missing;
      for (const cells of cases) {
        const values = cells.filter(isGraded).map((cell) => (Array.isArray(cell) ? mean(cell) : cell));
        if (values.length > 0) caseMeans.push(mean(values));
      }
    },
    result: () => ({
      name: series.name,
      data_type: dataTypeOf(series),
      avg: caseMeans.length > 0 ? mean(caseMeans) : null,
      std: caseMeans.length > 1 ? standardDeviation(caseMeans) : null,
      ...counts,
      ...(series.judgeCheck !== undefined && {
        checked_against_people: series.judgeCheck.labelled >= ENOUGH_LABELS,
      }),
    }),
  };
}

export function rowRecord({ ground_truth_answer = null, llm_answer = null, ...attempt }: ExportedAttempt) {
  return { ...attempt, ground_truth_answer, llm_answer };
}

/** One case's attempts, with an entry in each list for every repetition. */
export function groupRecord(attempts: ExportedAttempt[]) {
  const [first] = attempts;
  return {
    question_id: first?.question_id,
    question: first?.question,
    ground_truth_answer: first?.ground_truth_answer ?? null,
    llm_answers: attempts.map(({ llm_answer = null }) => llm_answer),
    trace_ids: attempts.map(({ trace_id }) => trace_id),
    statuses: attempts.map(({ status }) => status),
    scores: attempts.map(({ scores }) => scores),
  };
}

/** A sheet's columns. When rows are grouped by case, an attempt's columns come once for each repetition. */
export function sheetColumns(series: NamedSeries[], repetitions: number | null): string[] {
  const own = [
    "llm_answer",
    "trace_id",
    "status",
    "error",
    "latency_ms",
    "cost_usd",
    ...series.flatMap(({ name }) => [`${name} score`, `${name} comment`]),
  ];
  const numbered = (repetition: number) => own.map((column) => `${column} ${repetition}`);
  const rest =
    repetitions === null
      ? ["repetition", ...own]
      : Array.from({ length: repetitions }, (_, index) => numbered(index + 1)).flat();
  return ["question_id", "question", "ground_truth_answer", ...rest];
}

/** The row of one attempt or, when grouped, of all the attempts of a case. */
export function sheetRow(attempts: ExportedAttempt[], isGrouped: boolean): (Json | undefined)[] {
  const [first] = attempts;
  const own = attempts.flatMap(({ llm_answer, trace_id, status, error, latency_ms, cost_usd, scores }) => [
    llm_answer,
    ...[
      trace_id,
      status,
      error,
      latency_ms,
      cost_usd,
      ...scores.flatMap(({ value, comment }) => [value, comment]),
    ].map((cell) => cell ?? undefined),
  ]);
  return [
    first?.question_id,
    first?.question,
    first?.ground_truth_answer,
    ...(isGrouped ? [] : [first?.repetition]),
    ...own,
  ];
}
