import { columnTitle, type Column } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import type { Sheet } from "./use-sheet";

/** Returns `name` if it is valid for a new column, or as the new name of `renamed`. Otherwise it throws. */
export function checkNewColumn(sheet: Sheet, name: Column, renamed?: Column): Column {
  const title = columnTitle(name);
  if (title === "") throw invalid("Enter the column's name.");
  if (sheet.columns.some((other) => other !== renamed && sheet.nameOf(other) === name))
    throw invalid(`There already is a column ${quote(title)}.`);
  if (!renamed && sheet.allColumns.includes(name))
    throw invalid(
      `This draft renames or removes a column ${quote(title)}. Save it before you use that name again.`,
    );
  return name;
}
