import type { AttemptStatus, ScoreStatus } from "../attempts";

/** What one attempt gave one series: a value, or the reason that there is none. */
export type Cell = number | "failed" | "errored" | "missing" | "skipped";

/** A gap is a score that was asked for and is not there. */
export function isGap(cell: Cell): boolean {
  return typeof cell !== "number" && cell !== "skipped";
}

export function cellOf(attempt: AttemptStatus, score?: { status: ScoreStatus; number: number | null }): Cell {
  if (attempt === "failed" || attempt === "indeterminate") return "failed";
  if (score?.status === "graded" && score.number !== null) return score.number;
  if (score?.status === "errored" || score?.status === "skipped") return score.status;
  return "missing";
}

export type Coverage = Record<"graded" | Exclude<Cell, number>, number>;

export function coverageOf(cases: readonly (readonly Cell[])[]): Coverage {
  const coverage = { graded: 0, failed: 0, errored: 0, missing: 0, skipped: 0 };
  for (const cells of cases) {
    for (const cell of cells) coverage[typeof cell === "number" ? "graded" : cell]++;
  }
  return coverage;
}

export function gapCount({ failed, errored, missing }: Coverage): number {
  return failed + errored + missing;
}

export function gradedValues(cells: readonly Cell[]): number[] {
  return cells.filter((cell) => typeof cell === "number");
}
