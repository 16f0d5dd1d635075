import { asText, type Json } from "../values/json";
import type { Shown } from "../values/shown";

/** A longer value is edited in the side sheet, which loads it whole. */
const IN_GRID = 1000;

export interface GridCell extends Shown {
  isCut?: boolean;
  /** Shown in the grid instead of a cut text that would be unreadable, such as a list of turns. */
  summary?: string;
}

/** Null for a missing value. */
export function gridCell(value: Json | undefined, limit = IN_GRID): GridCell | null {
  if (value === undefined) return null;
  const text = asText(value);
  const isJson = typeof value !== "string";
  return text.length > limit ? { text: text.slice(0, limit), isJson, isCut: true } : { text, isJson };
}
