import type { Case } from "../case/cases";
import { asText } from "../values/json";
import { quote } from "../values/text";
import { columnsOf, orderColumns, valueAt } from "./columns";
import { turnsText, TURNS_COLUMN } from "./turns";

/** Names a case by its first value, since an id that was made from its input means nothing to its editor. */
export function describeCase(item: Case): string {
  const texts = orderColumns(columnsOf(item)).map((column) => {
    const text = asText(valueAt(item, column));
    return (column === TURNS_COLUMN ? turnsText(text) : undefined) ?? text;
  });
  return quote(texts.find((text) => text.trim() !== "") ?? item.id);
}
