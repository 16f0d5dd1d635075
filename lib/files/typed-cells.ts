// A spreadsheet's cell is text. In a column whose name ends in "(json)", it is JSON if it reads as JSON, and a
// blank cell is a missing value. That is how an export keeps 7 apart from "7", and empty apart from missing.
import { fileMentionsIn } from "@/lib/core/case/attachment";
import { isDeeperThan, stringifyJson, tryParseTypedJson, type Json } from "@/lib/core/values/json";

const DEEPEST_MENTION = 20;

export const JSON_MARK = /\s*\(json\)$/i;

export function markHeading(name: string): string {
  return `${name} (json)`;
}

/** A cell of an unmarked column is text, unless it is JSON that holds an attachment. */
export function readPlainCell(text: string): Json {
  if (!text.includes('"$file"')) return text;
  const value = tryParseTypedJson(text.trim());
  return value !== undefined && !isDeeperThan(value, DEEPEST_MENTION) && fileMentionsIn(value).length > 0
    ? value
    : text;
}

/** Whether a cell of an unmarked column would bring this value back as it is. */
export function fitsPlainCell(value: Json | undefined): value is string {
  return (
    typeof value === "string" &&
    !/[^\P{Cc}\t\n]|\p{Cs}|[\ufffe\uffff]/u.test(value) &&
    readPlainCell(value) === value
  );
}

export function readMarkedCell(text: string): Json | undefined {
  if (text.trim() === "") return undefined;
  const value = tryParseTypedJson(text.trim());
  return value === undefined ? text : value;
}

export function writeMarkedCell(value: Json | undefined): string {
  if (value === undefined) return "";
  return fitsPlainCell(value) && readMarkedCell(value) === value ? value : stringifyJson(value);
}
