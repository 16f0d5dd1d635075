import { invalid } from "@/lib/core/errors";
import { asText, isJsonNumber } from "@/lib/core/values/json";
import { comparedCellAt, isBlank, type Row } from "./table";

const MAX_ID_LENGTH = 200;

export function rowId(row: Row, column: string | undefined): string | undefined {
  const value = comparedCellAt(row, column);
  if (isBlank(value)) return undefined;

  const id = asText(value).trim();
  if ((typeof value !== "string" && !isJsonNumber(value)) || /[\p{Cc}\p{Cs}]/u.test(id)) {
    throw invalid(`The id on ${row.place} must be a number or one line of text.`);
  }
  if (id.length > MAX_ID_LENGTH)
    throw invalid(`The id on ${row.place} is longer than ${MAX_ID_LENGTH} characters.`);
  return id;
}
