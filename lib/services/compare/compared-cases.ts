import { CASE_FILTERS, type CaseFilter } from "@/lib/core/compare/case-filters";
import {
  CASE_COMPARATORS,
  compareCases,
  matchesFilter,
  type ComparedCase,
} from "@/lib/core/compare/compare-cases";
import { casesQuery, type CasesQuery } from "@/lib/core/compare/schema";
import type { Cell } from "@/lib/core/stats/cells";
import { slicePage } from "@/lib/core/web/paging";
import type { Db } from "@/lib/platform/database/client";
import { searchAttempts } from "../attempts/search-attempts";
import { caseOf, previewCase, type Revision } from "../datasets/revisions";
import type { StoredArmCase } from "../results/arm-cases";
import { found, useCase } from "../use-case";
import { groupsOf } from "./groups";
import { loadStopped, type LoadedComparison } from "./load-comparison";

export type Compared = ComparedCase<StoredArmCase>;

/** Finds the text in a case, or in either side's outputs. */
async function searchTest(db: Db, { baseline, focus }: LoadedComparison, search: string) {
  const ids = new Set<string>();
  for (const { experiment } of [baseline, focus])
    for (const id of await searchAttempts(db, experiment, search)) ids.add(id);
  const isFound = (side: StoredArmCase | null) => !!side?.attemptIds.some((id) => ids.has(id));
  return (item: Compared) => isFound(item.baseline) || isFound(item.candidate);
}

/** The cases that match, in order, and how many each filter would give. */
export async function selectCases(
  db: Db,
  loaded: LoadedComparison,
  { search, by, group, change, order, caseIds }: CasesQuery,
) {
  let cases = compareCases(loaded.baseline.evidence, loaded.focus.evidence, loaded.primary);
  if (caseIds) {
    const named = new Set(caseIds);
    cases = cases.filter(({ caseId }) => named.has(caseId));
  }
  if (search.trim()) cases = cases.filter(await searchTest(db, loaded, search));
  if (by !== undefined && group !== undefined) {
    const members = (await groupsOf(db, loaded.focus.experiment, by)).get(group);
    cases = cases.filter(({ caseId }) => members?.has(caseId));
  }

  const counts = (Object.keys(CASE_FILTERS) as CaseFilter[]).map((filter) => [
    filter,
    cases.filter((item) => matchesFilter(item, filter)).length,
  ]);
  return {
    counts: { all: cases.length, ...(Object.fromEntries(counts) as Record<CaseFilter, number>) },
    cases: (change ? cases.filter((item) => matchesFilter(item, change)) : cases).sort(
      CASE_COMPARATORS[order],
    ),
  };
}

export async function pageOfCases(db: Db, loaded: LoadedComparison, query: CasesQuery) {
  const { counts, cases } = await selectCases(db, loaded, query);
  return { counts, total: cases.length, rows: await previewsOf(db, slicePage(cases, query.page)) };
}

export const listComparedCases = useCase({
  permission: "evaluation.read",
  input: casesQuery,
  run: async (query, context) => pageOfCases(context.db, await loadStopped(context, query), query),
});

/** The repetition to show: the first on which the two sides disagree. */
export function repetitionToShow({ cells: [before, after] }: Compared): number {
  return Math.max(
    0,
    before.findIndex((cell, index) => index < after.length && String(cell) !== String(after[index])),
  );
}

async function previewsOf(db: Db, cases: Compared[]) {
  const revisionIds = cases.map(({ baseline, candidate }) => (candidate ?? baseline)?.revisionId ?? "");
  const attemptIds = cases.flatMap((item) =>
    [item.baseline, item.candidate].flatMap((side) => side?.attemptIds[repetitionToShow(item)] ?? []),
  );
  const revisions = await db.caseRevision.findMany({
    where: { id: { in: revisionIds } },
    omit: { searchText: true },
  });
  const bodies = await db.attemptBody.findMany({
    where: { attemptId: { in: attemptIds } },
    select: { attemptId: true, preview: true },
  });
  const revisionsById = new Map<string | undefined, Revision>(revisions.map((row) => [row.id, row]));

  return cases.map((item, index) => {
    const { change, mismatch, isFlaky, baseline, candidate, cells } = item;
    const repetition = repetitionToShow(item);
    const sideOf = (side: StoredArmCase | null, own: readonly Cell[]) =>
      side && {
        attemptIds: side.attemptIds,
        cells: own,
        /** Repetitions that the other side does not have. */
        extra: mismatch
          ? 0
          : side.attemptIds.length -
            Math.min(...[baseline, candidate].map((one) => one?.attemptIds.length ?? 0)),
        preview: bodies.find(({ attemptId }) => attemptId === side.attemptIds[repetition])?.preview ?? null,
      };

    return {
      ...previewCase(caseOf(found(revisionsById.get(revisionIds[index]), "case"))),
      change,
      mismatch,
      isFlaky,
      repetition,
      baseline: sideOf(baseline, cells[0]),
      candidate: sideOf(candidate, cells[1]),
    };
  });
}
