import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/text";
import { Button } from "../../ui/button";
import { Options } from "../../ui/inputs";
import { LabelledInput, LabelledSelect } from "../../ui/labelled";
import { PromptDialog } from "../../ui/prompt-dialog";
import type { Change } from "./draft";
import type { Sheet } from "./use-sheet";

interface Props {
  /** Null to add one. */
  column: Column | null;
  sheet: Sheet;
  onChange(changes: Change[]): void;
  onClose(): void;
}

export function ColumnDialog({ column, sheet, onChange, onClose }: Props) {
  const { part = "input", field = "" } = (column && splitColumn(sheet.nameOf(column))) || {};

  function submit({ name = "", use }: Record<string, string>) {
    const to = `${use}.${name.trim()}`;
    if (name.trim() === "") throw invalid("Enter the column's name.");
    if (sheet.columns.some((other) => other !== column && sheet.nameOf(other) === to))
      throw invalid(`There already is a column ${quote(name)}.`);
    if (column) return onChange([{ type: "rename", column, to }]);

    if (sheet.allColumns.includes(to))
      throw invalid(
        `This draft renames or removes a column ${quote(name)}. Save it before you use that name again.`,
      );
    onChange([{ type: "addColumn", column: to }]);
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
      <LabelledInput
        label="Name"
        hint="An input called turns makes each case a conversation."
        name="name"
        maxLength={100}
        defaultValue={field}
      />
      <LabelledSelect label="Use" name="use" defaultValue={part}>
        <Options
          labels={{
            input: "Input, which agents see",
            metadata: "Metadata, which they do not",
            ...(part === "spec" ? { spec: "Case setting" } : {}),
          }}
        />
      </LabelledSelect>
    </PromptDialog>
  );
}
