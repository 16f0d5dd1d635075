import { formatDuration, formatUsd } from "../values/format";
import { formatCount, plural } from "../values/text";

/** The cost and latency of an agent's answers. Null means unknown. */
export interface Expense {
  /** The mean cost of one answer, without its grading. */
  costUsd: number | null;
  /** Latencies include time-outs, so that an agent does not look faster for failing where it is slowest. */
  median: number | null;
  p95: number | null;
  timedOut: number;
  /** Answers that the token limit cut off. They are graded as they are. */
  truncated: number;
}

/** Costs are shown for this many answers, since one alone is a fraction of a cent. */
export const ANSWERS = 1000;

/** A relative change smaller than this is reported as about the same. */
const ABOUT_THE_SAME = 0.05;
const UNNOTICED_MS = 50;

function describeCostChange(before: number, after: number): string {
  if (Math.abs(after - before) <= ABOUT_THE_SAME * before) return "about the same";
  if (before === 0 || after === 0) return after === 0 ? "nothing" : "more";
  const ratio = after / before;
  return ratio >= 2
    ? `${ratio.toFixed(1)} times as much`
    : `${Math.min(99, Math.round(Math.abs(ratio - 1) * 100))}% ${ratio > 1 ? "more" : "less"}`;
}

function changeInTime(before: number | null, after: number | null): number {
  const change = (after ?? 0) - (before ?? 0);
  return Math.abs(change) <= Math.max(ABOUT_THE_SAME * (before ?? 0), UNNOTICED_MS) ? 0 : Math.sign(change);
}

function describeSpeed(before: Expense, after: Expense): string {
  const usual = changeInTime(before.median, after.median);
  const slowest = changeInTime(before.p95, after.p95);
  const [word, other] = [usual, slowest].map((change) => ["faster", "about as fast", "slower"][change + 1]);
  return slowest === 0 || slowest === usual ? `${word}` : `usually ${word}, but ${other} at its slowest`;
}

function describeTimeOuts(before: Expense, after: Expense): string {
  if (!before.timedOut && !after.timedOut) return "";
  return ` That includes ${plural(after.timedOut, "time-out")} against ${formatCount(before.timedOut)}.`;
}

export function truncationCaveats({
  name,
  expense,
}: {
  name: string;
  expense: Pick<Expense, "truncated">;
}): string[] {
  if (!expense.truncated) return [];
  return [`${name} had ${plural(expense.truncated, "answer")} cut off by the token limit.`];
}

/** Describes the candidate's cost and latency against the baseline's. A recorded agent has neither. */
export function describeTradeOff(
  name: string,
  baseline: Expense,
  candidate: Expense,
): { cost: string; time: string; isCostKnown: boolean } | null {
  if (baseline.median === null || candidate.median === null) return null;

  const against = (key: "median" | "p95") =>
    `${formatDuration(candidate[key] ?? 0)} against ${formatDuration(baseline[key] ?? 0)}`;
  const time = `${name} is ${describeSpeed(baseline, candidate)}: a median of ${against("median")}, and a p95 of ${against("p95")}.${describeTimeOuts(baseline, candidate)}`;
  if (baseline.costUsd === null || candidate.costUsd === null)
    return { time, cost: "The difference in cost is unknown.", isCostKnown: false };
  if (baseline.costUsd === 0 && candidate.costUsd === 0)
    return { time, cost: "Neither costs anything.", isCostKnown: true };

  const [before, after] = [baseline.costUsd, candidate.costUsd].map((cost) => formatUsd(cost * ANSWERS));
  const change = describeCostChange(baseline.costUsd, candidate.costUsd);
  return {
    time,
    isCostKnown: true,
    cost: `${name} costs ${change}: ${after} against ${before} for ${formatCount(ANSWERS)} answers.`,
  };
}
