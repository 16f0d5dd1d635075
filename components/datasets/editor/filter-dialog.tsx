import { useState } from "react";
import { columnTitle, type Column } from "@/lib/core/dataset/columns";
import { OPERATORS, takesValue, type Condition } from "@/lib/core/dataset/filter";
import { Field } from "../../ui/field";
import { Input, Options, Select } from "../../ui/inputs";
import { PromptDialog } from "../../ui/prompt-dialog";

export function FilterDialog({
  columns,
  onAdd,
  onClose,
}: {
  columns: Column[];
  onAdd(condition: Condition): void;
  onClose(): void;
}) {
  const [operator, setOperator] = useState<Condition["operator"]>("contains");

  return (
    <PromptDialog
      title="Filter cases"
      confirm="Filter"
      onClose={onClose}
      onSubmit={({ column = "", value = "" }) => onAdd({ column, operator, value })}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Column">
          {(control) => (
            <Select {...control} name="column">
              <Options labels={Object.fromEntries(columns.map((column) => [column, columnTitle(column)]))} />
            </Select>
          )}
        </Field>
        <Field label="Condition">
          {(control) => (
            <Select
              {...control}
              value={operator}
              onChange={({ target }) => setOperator(target.value as Condition["operator"])}
            >
              <Options labels={OPERATORS} />
            </Select>
          )}
        </Field>
      </div>
      {takesValue(operator) && (
        <Field label="Value">{(control) => <Input {...control} name="value" maxLength={200} />}</Field>
      )}
    </PromptDialog>
  );
}
