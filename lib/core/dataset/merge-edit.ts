import type { Case } from "../case/cases";
import { canonicalTypedJson, type Json } from "../values/json";
import { columnsOf, valueAt, withValue, type Column } from "./columns";

export type Resolution = "both" | "mine" | "theirs";

/** What one editor did to one case. An undefined value empties its cell. */
export type CaseEdit = { cells: [Column, Json | undefined][] } | "archive";

export function sameValue(a: Json | undefined, b: Json | undefined): boolean {
  return a === undefined || b === undefined ? a === b : canonicalTypedJson(a) === canonicalTypedJson(b);
}

export function changedColumns(a: Case | undefined, b: Case | undefined): Column[] {
  const columns = new Set([a, b].flatMap((item) => (item ? columnsOf(item) : [])));
  return [...columns].filter((column) => !sameValue(a && valueAt(a, column), b && valueAt(b, column)));
}

export const emptyCase = (id: string): Case => ({ id, input: {}, metadata: {}, spec: {} });

export function withCells(item: Case, cells: [Column, Json | undefined][]): Case {
  return cells.reduce((result, [column, value]) => withValue(result, column, value), item);
}

function applyEdit(id: string, item: Case | undefined, edit: CaseEdit): Case | undefined {
  return edit === "archive" ? undefined : withCells(item ?? emptyCase(id), edit.cells);
}

export interface Merged {
  /** The case with both editors' changes, taking the saver's where they clash. Undefined if the saver archived it. */
  mine: Case | undefined;
  /** The case with both editors' changes, taking the other editor's where they clash. */
  theirs: Case | undefined;
  /** The columns that the two editors changed in different ways. */
  clashes: Column[];
}

/** Applies an edit that was made on `base` to `head`, which someone else may have changed since. */
export function mergeEdit(
  id: string,
  base: Case | undefined,
  head: Case | undefined,
  edit: CaseEdit,
): Merged {
  const theirColumns = changedColumns(base, head);
  if (edit === "archive") return { mine: undefined, theirs: head, clashes: head ? theirColumns : [] };

  const alone = applyEdit(id, base, edit);
  const myColumns = changedColumns(base, alone);
  if (base && !head)
    return { mine: myColumns.length > 0 ? alone : undefined, theirs: undefined, clashes: myColumns };
  // Both editors added a case with this id. These are two different cases, so their cells are not merged.
  if (!base && head) return { mine: alone, theirs: head, clashes: changedColumns(alone, head) };

  const cells = edit.cells.filter(([column]) => myColumns.includes(column));
  const clashes = cells
    .filter(
      ([column, value]) => theirColumns.includes(column) && !sameValue(value, head && valueAt(head, column)),
    )
    .map(([column]) => column);
  return {
    mine: applyEdit(id, head, { cells }),
    theirs: applyEdit(id, head, { cells: cells.filter(([column]) => !clashes.includes(column)) }),
    clashes,
  };
}
