"use client";

import { useIsMutating } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { DatasetView } from "@/lib/actions/views";
import type { Column } from "@/lib/core/dataset/columns";
import { TURNS_COLUMN } from "@/lib/core/dataset/turns";
import { useDebounced } from "../../data/use-debounced";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { useCan } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { Callout, ErrorCallout } from "../../ui/callout";
import { toggled } from "../../ui/toggled";
import { CaseSheet } from "./case-sheet";
import { ColumnDialog } from "./column-dialog";
import { cursorAt, FIRST_COLUMN } from "./cursor";
import { applySteps, newRowKey } from "./draft";
import { Grid } from "./grid";
import { SAVE_EDIT_KEY, SaveBar } from "./save-bar";
import { SelectionBar } from "./selection-bar";
import { Toolbar } from "./toolbar";
import { useCursor } from "./use-cursor";
import { useDraft } from "./use-draft";
import { useFilter } from "./use-filter";
import { useSheet } from "./use-sheet";

const NO_EDITS = applySteps([]);

export function Editor({ dataset: fromServer }: { dataset: DatasetView }) {
  const request = useRequest();
  const router = useRouter();
  const [filter, setFilter] = useFilter();
  const [savedVersion, setSavedVersion] = useState(0);
  const [selected, setSelected] = useState(new Set<string>());
  const [openRow, setOpenRow] = useState<{ rowKey: string; isConversation?: boolean } | null>(null);
  const [openColumn, setOpenColumn] = useState<{ column: Column | null } | null>(null);

  const dataset = { ...fromServer, version: Math.max(fromServer.version, savedVersion) };
  const oldVersion = filter.version !== null && filter.version < dataset.version ? filter.version : null;
  const ownDraft = useDraft(dataset);
  const draft = useCan("evaluation.manage") && oldVersion === null ? ownDraft : null;
  // Editing is off during a save, which would clear any new edit along with the draft.
  const isSaving = useIsMutating({ mutationKey: SAVE_EDIT_KEY }) > 0;

  const source = { datasetId: dataset.id, version: oldVersion ?? draft?.baseVersion ?? dataset.version };
  const query = {
    ...source,
    search: useDebounced(filter.search).value,
    conditions: filter.conditions,
    sliceId: filter.slice ?? undefined,
  };
  const sheet = useSheet(query, draft?.edits ?? NO_EDITS);
  const gridDraft = sheet.isLoading || sheet.error ? null : draft;
  const cursor = useCursor(sheet, gridDraft !== null);

  const clearSelection = () => setSelected(new Set());
  const selectAll = useOnce({
    mutationFn: () => request("listCaseIds", query),
    onSuccess: (ids) => setSelected(new Set(ids)),
  });
  const toggle = (key: string) => setSelected(new Set(toggled([...selected], key)));

  const open = (rowKey: string) => setOpenRow({ rowKey });
  // The name `turns` stays taken while the draft removes or renames that column.
  const canAddConversation = sheet.columns.some(sheet.isTurns) || !sheet.allColumns.includes(TURNS_COLUMN);
  function addConversation() {
    cursor.move(cursorAt({ row: sheet.rowCount, column: FIRST_COLUMN }));
    setOpenRow({ rowKey: newRowKey(), isConversation: true });
  }

  async function loadVersion(version: number) {
    const conditions = filter.conditions
      .filter(({ column }) => sheet.columns.includes(column))
      .map((condition) => ({ ...condition, column: sheet.nameOf(condition.column) }));
    await sheet.preload({ ...query, version, conditions });
    return () => {
      setSavedVersion(version);
      clearSelection();
      void setFilter(
        { version: null, conditions: conditions.length > 0 ? conditions : null },
        { history: "replace" },
      );
      router.refresh();
    };
  }

  return (
    <div className="-mb-12 grid grid-cols-1 gap-3">
      {oldVersion !== null && (
        <Callout action={<Button onClick={() => setFilter({ version: null })}>Show the latest</Button>}>
          This is version {oldVersion}, which never changes.
        </Callout>
      )}
      {draft && draft.baseVersion < dataset.version && (
        <Callout tone="warn">
          Your draft is on version {draft.baseVersion}, and version {dataset.version} has been saved since.
          Saving keeps both sets of changes.
        </Callout>
      )}

      <div inert={isSaving} className="grid grid-cols-1 gap-3">
        {draft && selected.size > 0 ? (
          <SelectionBar dataset={dataset} draft={draft} rows={[...selected]} onClear={clearSelection} />
        ) : (
          <Toolbar
            dataset={dataset}
            sheet={sheet}
            onAddColumn={draft ? () => setOpenColumn({ column: null }) : undefined}
            onAddConversation={gridDraft && canAddConversation ? addConversation : undefined}
          />
        )}
        <ErrorCallout error={sheet.error ?? selectAll.error} />
        <Grid
          {...{ sheet, cursor, selected }}
          draft={gridDraft}
          onToggle={toggle}
          onToggleAll={() => (selected.size > 0 ? clearSelection() : selectAll.mutate())}
          onOpen={open}
          onColumn={(column) => setOpenColumn({ column })}
        />
      </div>

      {draft && <SaveBar datasetId={dataset.id} draft={draft} onOpen={open} loadVersion={loadVersion} />}
      {openRow && <CaseSheet {...{ source, sheet, draft }} {...openRow} onClose={() => setOpenRow(null)} />}
      {openColumn && draft && (
        <ColumnDialog
          column={openColumn.column}
          sheet={sheet}
          onChange={draft.apply}
          onClose={() => setOpenColumn(null)}
        />
      )}
    </div>
  );
}
