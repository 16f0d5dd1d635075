import type { CaseDiff } from "@/lib/actions/views";
import { columnTitle } from "@/lib/core/dataset/columns";
import { FieldDiff } from "../ui/field-diff";

/** Shows how some columns of one case differ between two states. */
export function CellDiff({ columns, titles }: { columns: CaseDiff["columns"]; titles: [string, string] }) {
  return (
    <FieldDiff
      fields={columns.map(({ column, cells }) => ({ title: columnTitle(column), cells }))}
      titles={titles}
    />
  );
}
