import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { Button } from "../../ui/button";
import { LabelledSelect, NameInput } from "../../ui/labelled";
import { PromptDialog } from "../../ui/prompt-dialog";
import type { Change } from "./draft";
import { checkNewColumn } from "./new-column";
import type { Sheet } from "./use-sheet";

interface Props {
  /** Null to add a new column. */
  column: Column | null;
  sheet: Sheet;
  onChange(changes: Change[]): void;
  onClose(): void;
}

export function ColumnDialog({ column, sheet, onChange, onClose }: Props) {
  const { part = "input", field = "" } = (column && splitColumn(sheet.nameOf(column))) || {};

  function submit({ name = "", use }: Record<string, string>) {
    const to = checkNewColumn(sheet, `${use}.${name.trim()}`, column ?? undefined);
    onChange([column ? { type: "rename", column, to } : { type: "addColumn", column: to }]);
  }

  const remove = column && (
    <Button variant="ghost" onClick={() => (onChange([{ type: "rename", column, to: null }]), onClose())}>
      Remove column
    </Button>
  );
  return (
    <PromptDialog
      title={column ? `Column ${columnTitle(sheet.nameOf(column))}` : "Add a column"}
      confirm={column ? "Rename" : "Add"}
      onSubmit={submit}
      onClose={onClose}
      extra={remove}
    >
      <NameInput
        label="Name"
        hint="An input called turns makes each case a conversation."
        defaultValue={field}
      />
      <LabelledSelect
        label="Use"
        name="use"
        defaultValue={part}
        labels={{
          input: "Input, which agents see",
          metadata: "Metadata, which they do not",
          ...(part === "spec" ? { spec: "Case setting" } : {}),
        }}
      />
    </PromptDialog>
  );
}
