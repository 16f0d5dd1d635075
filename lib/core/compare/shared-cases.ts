import { isGraded, type Cell } from "../stats/cells";
import type { Arm, ArmCase } from "./arm";

/**
 * For each arm, the cases and repetitions of one series that every arm has a score for. Judged on its own cases, an
 * arm that crashed on the hard ones, or ran only those, would look better or worse than it is.
 */
export function sharedCases<Case extends ArmCase>(arms: Arm<Case>[], key: string) {
  const cellsIn = arms.map(({ series }) => {
    const index = series.findIndex((info) => info.key === key);
    return (item: Case) => item.cells[index] ?? [];
  });
  const byId = arms.map(({ cases }) => new Map(cases.map((item) => [item.caseId, item])));

  const shared = (arms[0]?.cases ?? []).flatMap(({ caseId, contentHash }) => {
    const sides = byId
      .flatMap((cases) => cases.get(caseId) ?? [])
      .filter((item) => item.contentHash === contentHash);
    if (sides.length < arms.length) return [];

    const cells = sides.map((item, arm) => cellsIn[arm]?.(item) ?? []);
    const repetitions = [...(cells[0]?.keys() ?? [])].filter((repetition) =>
      cells.every((own) => isGraded(own[repetition])),
    );
    const kept = (own: Cell[] = []) =>
      own.filter((_, repetition) => repetitions.includes(repetition)).filter(isGraded);
    return repetitions.length > 0
      ? [sides.map((item, arm) => ({ item, repetitions, cells: kept(cells[arm]) }))]
      : [];
  });
  return arms.map((_, arm) => shared.flatMap((sides) => sides[arm] ?? []));
}
