import { CASE_SPEC } from "@/lib/core/case-spec";
import type { Case } from "@/lib/core/cases";
import { invalid } from "@/lib/core/errors";
import { isJsonObject, type Json, type JsonObject } from "@/lib/core/json";
import { fitScalars } from "@/lib/core/scalars";
import type { CaseInput } from "@/lib/core/schemas/case";
import type { ColumnMapping } from "@/lib/core/schemas/import";
import { columnKey, quote } from "@/lib/core/text";
import { derivedId } from "./content-hash";
import { tableOfDocument } from "./json-records";
import { checkMapping, columnsWith, resolveMapping, SPEC_KEYS } from "./mapping";
import { rowId } from "./row-id";
import { cellAt, comparedCellAt, findColumn, type Row, type Table } from "./table";

/** A row with no id gets `idAt` its index, or else a hash of its input. */
export function casesFromTable(
  table: Table,
  mapping: ColumnMapping,
  idAt?: (index: number) => string,
): Case[] {
  if (table.rows.length === 0)
    throw invalid("The file has no cases. Put one on each row below the column names.");
  checkMapping(mapping);

  const [idColumn] = columnsWith(mapping, "id");
  const [expectedColumn] = columnsWith(mapping, "expected");
  const inputOf = gatherer(columnsWith(mapping, "input"), "input");
  const metadataOf = gatherer(columnsWith(mapping, "metadata"), "metadata");
  const specOf = gatherer(columnsWith(mapping, "spec"), "spec");
  const places = new Map<string, string>();

  return table.rows.map((row, index) => {
    const input = inputOf(row);
    if (Object.keys(input).length === 0) throw invalid(`The case on ${row.place} has no input.`);

    const givenId = rowId(row, idColumn);
    const id = givenId ?? idAt?.(index) ?? derivedId(input);
    const earlier = places.get(id);
    if (earlier) {
      throw invalid(
        givenId
          ? `The id ${quote(id)} is on both ${earlier} and ${row.place}. Give each case its own.`
          : `The input on ${row.place} repeats the one on ${earlier}. Remove one, or give each an id.`,
      );
    }
    places.set(id, row.place);

    const expected = comparedCellAt(row, expectedColumn);
    const specTexts = row.texts && tidySpec(specOf({ ...row, values: row.texts }));
    return {
      id,
      input,
      ...(expected === undefined ? {} : { expected }),
      metadata: metadataOf(row),
      spec: fitScalars(CASE_SPEC, tidySpec(specOf(row)), specTexts) as JsonObject,
    };
  });
}

/** Collects a row's cells into one object. A column named for the part itself gives its fields, if it has any. */
function gatherer(columns: string[], part: string): (row: Row) => JsonObject {
  const whole = findColumn(columns, [part]);
  // A column such as `metadata.topic` names its part as well as its field.
  const fieldOf = (column: string) =>
    column.startsWith(`${part}.`) ? column.slice(part.length + 1) : column;

  return (row) => {
    const entries = columns.flatMap((column): [string, Json][] => {
      const value = cellAt(row, column);
      if (value === undefined) return [];
      return column === whole && isJsonObject(value) ? Object.entries(value) : [[fieldOf(column), value]];
    });

    const fields = Object.fromEntries(entries);
    if (Object.keys(fields).length < entries.length) {
      throw invalid(`On ${row.place}, two fields of ${quote(part)} have the same name. Rename one.`);
    }
    return fields;
  };
}

/** Settings under their own names, and without the blank cells of a spreadsheet. */
export function tidySpec(spec: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(spec)
      .filter(([, value]) => value !== "")
      .map(([key, value]) => [SPEC_KEYS.find((known) => columnKey(known) === columnKey(key)) ?? key, value]),
  );
}

/** Cases that came in case form, held to the rules of a file. */
export function casesFromInputs(items: CaseInput[]): Case[] {
  const table = tableOfDocument(
    items.map(({ metadata, ...item }) => ({ ...item, metadata: metadata ?? {} })) as Json,
  );
  return casesFromTable(table, resolveMapping(table));
}
