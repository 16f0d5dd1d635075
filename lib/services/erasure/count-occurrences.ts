import { NO_COUNTS, type Counts, type RecordKind } from "@/lib/core/erasure/schema";
import { sum } from "@/lib/core/stats/moments";
import type { Section } from "@/lib/core/web/paths";
import type { Db } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import type { Eraser } from "./eraser";
import { caseIdsByDataset, idsOfRecords, type Records } from "./find-records";
import type { SearchedTable } from "./inventory";
import { changesByText, changesWith, type Owners } from "./rewrite-rows";

export function unerased({ traces, revisions, attempts }: Records): Records {
  const isLeft = ({ isErased }: { isErased: boolean }) => !isErased;
  return {
    traces: traces.filter(isLeft),
    revisions: revisions.filter(isLeft),
    attempts: attempts.filter(isLeft),
  };
}

export interface TableOccurrences {
  table: string;
  place: RecordKind;
  section: Section | undefined;
  /** Each row's primary key, as JSON. */
  keys: string[];
}

/** Counts what erasing these records would change, and changes nothing. */
export async function countOccurrences(db: Db, eraser: Eraser, records: Records) {
  const { traceIds, attemptIds } = idsOfRecords(records);
  const owners: Owners[] = [
    ...chunksOf(traceIds).map((ids) => ({ traceIds: ids })),
    ...chunksOf(attemptIds).map((ids) => ({ attemptIds: ids })),
    ...caseIdsByDataset(records.revisions).map(([datasetId, caseIds]) => ({ datasetId, caseIds })),
  ];

  const keysByTable = new Map<SearchedTable, Set<string>>();
  for (const pages of [...owners.map((some) => changesWith(db, eraser, some)), changesByText(db, eraser)])
    for await (const { table, changes } of pages)
      for (const { row } of changes)
        keysByTable.set(table, (keysByTable.get(table) ?? new Set()).add(row.rowKey));

  const tables = [...keysByTable].map(([{ name, place = "settings", section }, keys]): TableOccurrences => ({
    table: name,
    place,
    section,
    keys: [...keys],
  }));
  const { traces, revisions, attempts } = unerased(records);
  const counts: Counts = {
    ...NO_COUNTS,
    traces: traces.length,
    cases: sum(caseIdsByDataset(revisions).map(([, caseIds]) => caseIds.length)),
    outputs: attempts.length,
  };
  for (const { place, keys } of tables) counts[place] += keys.length;
  return { counts, tables };
}
