import type { RequestInput } from "@/lib/actions/requests";
import type { Column } from "@/lib/core/dataset/columns";
import { tryParseJson } from "@/lib/core/values/json";
import type { Shown } from "@/lib/core/values/shown";

/** A row is a case's id or, for a new case, a key that no id can be. A column keeps its first name until the save. */
export type Change =
  | { type: "set"; row: string; column: Column; cell: Shown | null }
  | { type: "add"; row: string }
  | { type: "archive"; rows: string[]; archived: boolean }
  | { type: "addColumn"; column: Column }
  | { type: "rename"; column: Column; to: Column | null };

/** Unsaved work on one version. Each step is one press of Undo. */
export interface Draft {
  baseVersion: number;
  steps: Change[][];
  /** The user's description of the changes. */
  message?: string;
}

/** The id is not a column of a case, but is edited like one while the case is new. */
export const ID_COLUMN = "id";

export const newRowKey = () => `\n${Date.now()}.${Math.random()}`;

export const isNewRow = (row: string) => row.startsWith("\n");

/** The changes that set these cells of one row. Adding a new row that is already there changes nothing. */
export function setCells(row: string, cells: [Column, Shown | null][]): Change[] {
  const changes = cells.map(([column, cell]): Change => ({ type: "set", row, column, cell }));
  return isNewRow(row) && changes.length > 0 ? [{ type: "add", row }, ...changes] : changes;
}

export function applySteps(steps: Change[][]) {
  const cells = new Map<string, Map<Column, Shown | null>>();
  const added = new Set<string>();
  const archived = new Set<string>();
  const columns: Column[] = [];
  const renames = new Map<Column, Column | null>();

  for (const change of steps.flat()) {
    if (change.type === "set")
      cells.set(change.row, (cells.get(change.row) ?? new Map()).set(change.column, change.cell));
    if (change.type === "add") added.add(change.row);
    if (change.type === "addColumn") columns.push(change.column);
    if (change.type === "rename") renames.set(change.column, change.to);
    if (change.type === "archive") {
      for (const row of change.rows) {
        if (isNewRow(row)) added.delete(row);
        else archived[change.archived ? "add" : "delete"](row);
      }
    }
  }
  return { cells, added: [...added], archived, columns, renames };
}

export type Edits = ReturnType<typeof applySteps>;

/** Finds a new column with no values. It cannot be saved, since a column is stored only as its values. */
export function emptyColumn(edits: Edits): Column | undefined {
  const { columns, renames } = edits;
  const { changed = [], added = [] } = editInput(edits);
  const filled = new Set(
    [...changed, ...added].flatMap(({ cells }) => cells.flatMap(([column, cell]) => (cell ? column : []))),
  );
  const column = columns.find((one) => renames.get(one) !== null && !filled.has(one));
  return column && (renames.get(column) ?? column);
}

export function editInput({
  cells,
  added,
  archived,
  renames,
}: Edits): Omit<RequestInput<"saveEdit">, "datasetId" | "baseVersion"> {
  const cellsOf = (row: string) => [...(cells.get(row) ?? [])].filter(([column]) => column !== ID_COLUMN);
  return {
    changed: [...cells.keys()]
      .filter((row) => !isNewRow(row) && !archived.has(row))
      .map((caseId) => ({ caseId, cells: cellsOf(caseId) })),
    added: added.map((row) => ({
      caseId: cells.get(row)?.get(ID_COLUMN)?.text.trim() || undefined,
      cells: cellsOf(row),
    })),
    archived: [...archived],
    renames: [...renames].filter(([from, to]) => from !== to),
  };
}

/**
 * What typing or pasting makes of a cell, or undefined for no change. Text stays text, so 007 keeps its zeros.
 * Only a cell that already holds JSON takes it as JSON. Among `turns`, plain words are the user's one turn.
 */
export function typedInto(
  current: (Shown & { isCut?: boolean }) | null,
  text: string,
  isTurns: boolean,
): Shown | undefined {
  if (text === (current?.text ?? "") && !current?.isCut) return undefined;
  const isJson = tryParseJson(text.trim()) !== undefined;
  if (isTurns && !isJson && /^\s*[^\s[]/.test(text)) return { text: JSON.stringify([text]), isJson: true };
  return { text, isJson: isJson && !!current?.isJson };
}
