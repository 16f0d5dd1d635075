import { useState } from "react";
import { columnTitle, splitColumn, type Column } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { plural, preview, quote } from "@/lib/core/values/text";
import { Checkbox, Input, Select } from "../../ui/inputs";
import { PromptDialog } from "../../ui/prompt-dialog";
import type { Range } from "./cursor";
import type { Change } from "./draft";
import { checkNewColumn } from "./new-column";
import { columnsForHeader, filledWidthOf, hasHeader, pasteChanges, textOf, type Block } from "./paste";
import type { Sheet } from "./use-sheet";

const NEW_USES = { "new input": "New input", "new metadata": "New metadata", "new spec": "New case setting" };

/** Where one pasted column goes: a column of the sheet, one of `NEW_USES` under `name`, or "" for nowhere. */
interface Target {
  use: string;
  name: string;
}

function suggestTargets(sheet: Sheet, block: Block, left: number, withHeader: boolean): Target[] {
  const names = Array.from({ length: filledWidthOf(block) }, (_, index) =>
    withHeader ? textOf(block[0]?.[index]).trim() : `column${index + 1}`,
  );
  // An unnamed column is not made an input, since it may give the answer away to agents.
  const columns = withHeader
    ? columnsForHeader(sheet, names)
    : names.map((name, index) => sheet.columns[left + index] ?? `metadata.${name}`);

  return columns.map((column, index) => ({
    name: columnTitle(names[index] ?? ""),
    use:
      column === null || sheet.columns.includes(column) ? (column ?? "") : `new ${splitColumn(column)?.part}`,
  }));
}

function columnsOf(sheet: Sheet, targets: Target[]): (Column | null)[] {
  const columns = targets.map(({ use, name }) =>
    use in NEW_USES ? checkNewColumn(sheet, `${use.replace("new ", "")}.${name.trim()}`) : use || null,
  );
  const repeated = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (repeated) throw invalid(`Two columns would go into ${quote(columnTitle(sheet.nameOf(repeated)))}.`);
  return columns;
}

interface Props {
  sheet: Sheet;
  block: Block;
  range: Range;
  onChange(changes: Change[]): void;
  onClose(): void;
}

export function PasteDialog({ sheet, block, range: { top, left }, onChange, onClose }: Props) {
  const [withHeader, setWithHeader] = useState(() => hasHeader(sheet, block));
  const [targets, setTargets] = useState(() => suggestTargets(sheet, block, left, withHeader));
  const rows = block.slice(withHeader ? 1 : 0);
  const overwritten = Math.min(rows.length, sheet.rowCount - top);

  const uses = {
    ...Object.fromEntries(sheet.columns.map((column) => [column, columnTitle(sheet.nameOf(column))])),
    ...NEW_USES,
    "": "Leave out",
  };

  return (
    <PromptDialog
      title={`Paste ${plural(rows.length, "row")}`}
      confirm="Paste"
      disabled={rows.length === 0}
      onSubmit={async () => onChange(await pasteChanges(sheet, top, rows, columnsOf(sheet, targets)))}
      onClose={onClose}
    >
      <Checkbox
        checked={withHeader}
        onValue={(checked) => {
          setWithHeader(checked);
          setTargets(suggestTargets(sheet, block, left, checked));
        }}
      >
        The first row has the column names
      </Checkbox>
      <div className="grid max-h-[40dvh] grid-cols-1 gap-2 overflow-y-auto">
        {targets.map((target, index) => (
          <TargetFields
            key={index}
            {...{ target, uses }}
            number={index + 1}
            sample={textOf(block[0]?.[index])}
            onChange={(next) => setTargets(targets.with(index, next))}
          />
        ))}
      </div>
      {overwritten > 0 && (
        <p className="text-muted">It pastes over {plural(overwritten, "case")} from the selected row down.</p>
      )}
    </PromptDialog>
  );
}

interface FieldsProps {
  number: number;
  sample: string;
  target: Target;
  uses: Record<string, string>;
  onChange(target: Target): void;
}

function TargetFields({ number, sample, target, uses, onChange }: FieldsProps) {
  return (
    <div className="grid grid-cols-2 items-center gap-x-3 gap-y-1">
      <span className="truncate">{preview(sample) || `Column ${number}`}</span>
      <Select
        aria-label={`Use of column ${number}`}
        value={target.use}
        onValue={(value) => onChange({ ...target, use: value })}
        labels={uses}
      />
      {target.use in NEW_USES && (
        <Input
          aria-label={`Name of column ${number}`}
          className="col-start-2"
          maxLength={100}
          value={target.name}
          onValue={(value) => onChange({ ...target, name: value })}
        />
      )}
    </div>
  );
}
