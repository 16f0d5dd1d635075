import type { Definition } from "../score/scores";
import { reliabilityOf } from "../stats/reliability";
import { summarize } from "../stats/summarize";
import type { ArmCase } from "./arm";

export function summarizeSeries(cases: readonly ArmCase[], index: number, definition: Definition) {
  const cells = cases.map((item) => item.cells[index] ?? []);
  return { ...summarize(cells, definition), reliability: reliabilityOf(cells, definition) };
}

export type SeriesSummary = ReturnType<typeof summarizeSeries>;
