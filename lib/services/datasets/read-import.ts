import type { Case } from "@/lib/core/cases";
import { columnsOf, PARTS, splitColumn, type Column } from "@/lib/core/dataset/columns";
import type { ColumnMapping } from "@/lib/core/schemas/import";
import { casesFromTable, tidySpec } from "@/lib/files/cases";
import type { Table } from "@/lib/files/table";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { findVersion } from "./find-dataset";

/** A file's cases, and the dataset's columns that it speaks for. Stored cases keep their values in the rest. */
export async function readImport(db: Db, dataset: Dataset | null, table: Table, mapping: ColumnMapping) {
  const { cases, notes } = casesFromTable(table, mapping, { isUpdate: !!dataset?.version });
  const stored = dataset ? (await findVersion(db, dataset.teamId, dataset.id)).columns : [];
  const named = mapping.flatMap((pair) => columnsFor(pair, stored));
  return { cases, notes, replaced: new Set([...columnsIn(cases), ...named]) };
}

export function columnsIn(cases: Case[]): Set<Column> {
  const columns = new Set<Column>();
  for (const item of cases) for (const column of columnsOf(item)) columns.add(column);
  return columns;
}

/** By its name, since a column that is blank in every row is in no case. */
function columnsFor([name, role]: ColumnMapping[number], stored: Column[]): Column[] {
  const part = PARTS.find((candidate) => candidate === role);
  if (!part && role !== "expected") return [];

  const written = splitColumn(name)?.field ?? name;
  const [field = written] = part === "spec" ? Object.keys(tidySpec({ [written]: true })) : [];
  const column = part ? `${part}.${field}` : "expected";
  // A column that is given a new use moves there, or an answer would also stay among the inputs.
  const isMoved = !splitColumn(name) && (!part || !stored.includes(column));
  return isMoved ? [column, ...PARTS.map((other) => `${other}.${field}`)] : [column];
}
