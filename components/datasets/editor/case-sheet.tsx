import { useState } from "react";
import { toast } from "sonner";
import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import type { Shown } from "@/lib/core/shown";
import { useRequestQuery } from "../../data/use-request";
import { Button } from "../../ui/button";
import { ErrorCallout } from "../../ui/callout";
import { Sheet as SideSheet } from "../../ui/sheet";
import { Loading } from "../../ui/spinner";
import { Labelled, Value } from "../../ui/value";
import { ID_COLUMN, type Change } from "./draft";
import type { DraftControls } from "./use-draft";
import type { Sheet, SheetRow } from "./use-sheet";
import { isReadable, ValueEditor } from "./value-editor";

interface Props {
  source: { datasetId: string; version: number };
  row: SheetRow;
  sheet: Sheet;
  draft: DraftControls | null;
  onClose(): void;
}

/** One case with its values whole. However it is closed, what was typed goes into the draft as one step. */
export function CaseSheet({ source, row, sheet, draft, onClose }: Props) {
  const { data, error } = useRequestQuery("getCase", row.isNew ? null : { ...source, caseId: row.key }, {
    staleTime: Infinity,
  });
  const [typed, setTyped] = useState(new Map<Column, Shown | null>());

  const saved = new Map(data);
  const before = (column: Column) =>
    row.isEdited(column) ? row.cellAt(column) : (saved.get(column) ?? null);
  const cellAt = (column: Column) => (typed.has(column) ? (typed.get(column) ?? null) : before(column));
  const labelOf = (column: Column) =>
    [splitColumn(column)?.part, columnTitle(sheet.nameOf(column))].filter(Boolean).join(" · ");

  function close() {
    if (![...typed.values()].every(isReadable))
      return toast.error("A value is not valid JSON. Correct it, or make it text.");

    const changed = [...typed].filter(
      ([column, cell]) => cell?.text !== before(column)?.text || cell?.isJson !== before(column)?.isJson,
    );
    draft?.apply(changed.map(([column, cell]): Change => ({ type: "set", row: row.key, column, cell })));
    onClose();
  }

  const columns = sheet.columns.filter((column) => column !== ID_COLUMN);
  const isReady = row.isNew || data !== undefined;
  const tools = draft && (
    <Button variant="primary" onClick={close}>
      Done
    </Button>
  );

  return (
    <SideSheet title={row.cellAt(ID_COLUMN)?.text ?? "New case"} tools={tools} onClose={close}>
      <ErrorCallout error={error} />
      {!isReady && !error && <Loading />}
      {isReady &&
        columns.map((column) => {
          const cell = cellAt(column);
          if (draft && !row.isArchived) {
            const isConversation = sheet.nameOf(column) === "input.turns";
            return (
              <ValueEditor
                key={column}
                label={labelOf(column)}
                {...{ cell, isConversation }}
                onChange={(next) => setTyped(new Map(typed).set(column, next))}
              />
            );
          }
          return (
            cell && (
              <Labelled key={column} label={labelOf(column)}>
                <Value {...cell} />
              </Labelled>
            )
          );
        })}
    </SideSheet>
  );
}
