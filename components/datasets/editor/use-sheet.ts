import { queryOptions, useQueries, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { RequestOutput } from "@/lib/actions/requests";
import type { GridCell } from "@/lib/core/dataset/cell";
import { orderColumns, type Column } from "@/lib/core/dataset/columns";
import type { CaseQuery } from "@/lib/core/dataset/schema";
import { TURNS_COLUMN } from "@/lib/core/dataset/turns";
import { GRID_PAGE_SIZE } from "@/lib/core/web/paging";
import { useRequest } from "../../data/use-request";
import { ID_COLUMN, isNewRow, newRowKey, type Edits } from "./draft";

export interface SheetRow {
  key: string;
  isNew: boolean;
  isArchived: boolean;
  cellAt(column: Column): GridCell | null;
  isEdited(column: Column): boolean;
}

type Page = RequestOutput<"listCases">;

const FIRST_COLUMNS = ["input.question", "expected"];

const pageOf = (index: number) => Math.floor(index / GRID_PAGE_SIZE) + 1;

const pagesBetween = (from: number, to: number) =>
  Array.from({ length: Math.max(0, pageOf(to) - pageOf(from) + 1) }, (_, n) => pageOf(from) + n);

/** The saved cases that a query matches, loaded as they scroll into view, with the draft laid over them. */
export function useSheet(query: CaseQuery, edits: Edits) {
  const request = useRequest();
  const client = useQueryClient();
  const [[first, last], setRange] = useState<[number, number]>([0, 0]);

  const optionsFor = (page: number, asked = query) =>
    queryOptions({
      queryKey: ["listCases", asked, page],
      queryFn: ({ signal }) => request("listCases", { ...asked, page }, { signal }),
      staleTime: Infinity,
    });

  const head = useQuery(optionsFor(1));
  const savedCount = head.data?.total ?? 0;
  const visible = useQueries({
    queries: pagesBetween(first, Math.min(last, savedCount - 1)).map((page) => optionsFor(page)),
  });

  const saved = head.data?.columns ?? [];
  const offered = saved.length === 0 && head.data ? FIRST_COLUMNS : ["expected"];
  const allColumns = orderColumns([...saved, ...offered, ...edits.columns]);

  const nameOf = (column: Column) => edits.renames.get(column) ?? column;

  function rowOf(key: string, stored?: Page["rows"][number]): SheetRow {
    const changed = edits.cells.get(key);
    return {
      key,
      isNew: isNewRow(key),
      isArchived: edits.archived.has(key),
      isEdited: (column) => changed?.has(column) ?? false,
      cellAt(column) {
        if (changed?.has(column)) return changed.get(column) ?? null;
        if (column === ID_COLUMN) return isNewRow(key) ? null : { text: key, isJson: false };
        return stored?.cells[saved.indexOf(column)] ?? null;
      },
    };
  }

  /** Undefined while the row's page is loading, and past the last row. */
  function rowAt(index: number): SheetRow | undefined {
    const key = edits.added[index - savedCount];
    if (index >= savedCount) return key === undefined ? undefined : rowOf(key);

    const stored = client.getQueryData(optionsFor(pageOf(index)).queryKey)?.rows[index % GRID_PAGE_SIZE];
    return stored && rowOf(stored.caseId, stored);
  }

  return {
    isLoading: head.isPending,
    error: head.error ?? visible.find(({ error }) => error)?.error ?? null,
    /** Read here so that the sheet is drawn again when a page arrives. */
    loadedPages: visible.filter(({ data }) => data).length,
    savedCount,
    rowCount: savedCount + edits.added.length,
    /** Includes removed columns, whose names stay taken until the save. */
    allColumns,
    savedColumns: orderColumns([...saved, "expected"]),
    columns: [ID_COLUMN, ...allColumns.filter((column) => edits.renames.get(column) !== null)],
    nameOf,
    isTurns: (column: Column) => nameOf(column) === TURNS_COLUMN,
    rowAt,
    /** A row with only the draft's cells, and none of the saved ones. */
    draftRow: (key: string) => rowOf(key),
    blankRow: () => rowOf(newRowKey()),
    showRange: (from: number, to: number) =>
      setRange((range) => (range[0] === from && range[1] === to ? range : [from, to])),
    /** Loads the rows in view for the next query, so that the sheet keeps its scroll position when the query changes. */
    preload: (next: CaseQuery) =>
      Promise.all(
        [1, ...pagesBetween(first, last)].map((page) =>
          client.prefetchQuery({ ...optionsFor(page, next), retry: false, networkMode: "always" }),
        ),
      ),
    /** The rows from one index to another, loading any that are not in view. */
    async loadRows(from: number, to: number): Promise<(SheetRow | undefined)[]> {
      await Promise.all(
        pagesBetween(from, Math.min(to, savedCount - 1)).map((page) =>
          client.ensureQueryData(optionsFor(page)),
        ),
      );
      return Array.from({ length: to - from + 1 }, (_, offset) => rowAt(from + offset));
    },
  };
}

export type Sheet = ReturnType<typeof useSheet>;
