import { useState } from "react";
import { columnTitle, type Column } from "@/lib/core/dataset/columns";
import { OPERATORS, takesValue, type Condition } from "@/lib/core/dataset/filter";
import { LabelledInput, LabelledSelect } from "../../ui/labelled";
import { PromptDialog } from "../../ui/prompt-dialog";

interface Props {
  columns: Column[];
  onAdd(condition: Condition): void;
  onClose(): void;
}

export function FilterDialog({ columns, onAdd, onClose }: Props) {
  const [operator, setOperator] = useState<Condition["operator"]>("contains");

  return (
    <PromptDialog
      title="Filter cases"
      confirm="Filter"
      onClose={onClose}
      onSubmit={({ column = "", value = "" }) => onAdd({ column, operator, value })}
    >
      <div className="grid grid-cols-2 gap-3">
        <LabelledSelect
          label="Column"
          name="column"
          labels={Object.fromEntries(columns.map((column) => [column, columnTitle(column)]))}
        />
        <LabelledSelect
          label="Condition"
          value={operator}
          onValue={(value) => setOperator(value as Condition["operator"])}
          labels={OPERATORS}
        />
      </div>
      {takesValue(operator) && <LabelledInput label="Value" name="value" maxLength={200} />}
    </PromptDialog>
  );
}
