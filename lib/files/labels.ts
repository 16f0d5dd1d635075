import { findColumn } from "@/lib/core/dataset/column-names";
import { invalid } from "@/lib/core/errors";
import type { Highlight } from "@/lib/core/review/highlight";
import {
  askedOf,
  MAX_LABEL_TEXT,
  optionLabels,
  readLabel,
  type Field,
  type LabelContent,
  type LabelKind,
  type LabelValue,
} from "@/lib/core/review/label";
import { highlights as highlightList } from "@/lib/core/review/label-schema";
import { LABEL_COLUMNS, ownColumn } from "@/lib/core/review/scenario";
import { asText, tryParseJson, type Json } from "@/lib/core/values/json";
import { name as raterName } from "@/lib/core/values/schemas";
import { listOf, quote } from "@/lib/core/values/text";
import { repetitionOf } from "./recorded";
import { rowId } from "./row-id";
import { booleanOf, cellAt, isBlank, type Row, type Table } from "./table";

export interface LabelRow {
  place: string;
  caseId: string;
  repetition: number;
  rater: string;
  kind: LabelKind;
  content: LabelContent;
}

/** What a form's only question may also be called. */
const ANSWER_NAMES = ["choice", "label", "score", "value"];

/** A cell as the form would have given it. An invalid value is passed on, to be refused later with the reason. */
function valueOf(field: Field, cell: Json | undefined): LabelValue | undefined {
  if (isBlank(cell)) return undefined;

  const text = asText(cell);
  const option = (given: Json) =>
    optionLabels(field).find((label) => label.toLowerCase() === asText(given).trim().toLowerCase());
  if (field.type === "boolean") return booleanOf(text) ?? text;
  if (field.type === "single_choice") return option(cell) ?? text;
  if (field.type !== "multiple_choice") return text;

  const list = Array.isArray(cell) ? cell : tryParseJson(text);
  return (Array.isArray(list) ? list : option(text) ? [text] : text.split(/[;,|]/)).map(
    (item) => option(item) ?? asText(item),
  );
}

/** A row's highlights, or else its themes, which are then about the whole output. */
function highlightsOf(
  row: Row,
  listColumn: string | undefined,
  themesColumn: string | undefined,
): Highlight[] {
  const listIn = (cell: Json) => (typeof cell === "string" ? tryParseJson(cell) : cell);
  const list = cellAt(row, listColumn);
  const themes = cellAt(row, themesColumn);
  const names = isBlank(themes) ? [] : listIn(themes);
  const given = isBlank(list)
    ? (Array.isArray(names) ? names : asText(themes ?? "").split(";")).map((theme) => ({
        theme: asText(theme),
      }))
    : listIn(list);

  const { data, error } = highlightList.safeParse(given);
  if (data) return data;
  throw invalid(
    `The ${isBlank(list) ? "themes" : "highlights"} on ${row.place} cannot be read. ${error.issues[0]?.message}`,
  );
}

export function labelsFromTable(table: Table, fields: Field[]): LabelRow[] {
  const column = (name: (typeof LABEL_COLUMNS)[number]) => findColumn(table.columns, [name]);
  const [id, repetition, kind, current, cannotJudge, note, corrected] = (
    ["id", "repetition", "kind", "current", "cannot_judge", "note", "corrected"] as const
  ).map(column);
  const rater = findColumn(table.columns, ["rater", "reviewer", "annotator"]);
  const questions = fields.map(({ name }) => name);
  const only = fields.slice(1).every(({ isAdded }) => isAdded) && fields[0];
  const [highlights, themes] = ["highlights", "themes"].map((name) =>
    findColumn(table.columns, [ownColumn(name, questions)]),
  );
  const answers = fields.map((field) => ({
    field,
    column: findColumn(table.columns, [field.name, ...(field === only ? ANSWER_NAMES : [])]),
  }));

  if (table.rows.length === 0) throw invalid("The file has no labels. Put one on each row.");
  const needed = [
    { name: "id", column: id },
    { name: "rater", column: rater },
    ...answers
      .filter(({ field }) => field.type !== "text" && !field.isAdded)
      .map(({ field, column }) => ({ name: field.name, column })),
  ];
  const lacking = needed.filter(({ column }) => column === undefined).map(({ name }) => quote(name));
  if (lacking.length > 0)
    throw invalid(`The file has no column ${listOf(lacking)}. It has ${listOf(table.columns.map(quote))}.`);

  const textAt = (row: Row, name: string | undefined) => {
    const text = asText(cellAt(row, name) ?? "");
    if (text.length > MAX_LABEL_TEXT)
      throw invalid(`A text on ${row.place} is longer than 100,000 characters.`);
    return text;
  };
  const places = new Map<string, string>();

  // An export also holds earlier revisions of labels, which are skipped.
  return table.rows
    .filter((row) => booleanOf(textAt(row, current)) !== false)
    .map((row) => {
      const { place } = row;
      const caseId = rowId(row, id);
      const name = raterName.safeParse(textAt(row, rater)).data;
      if (caseId === undefined || name === undefined)
        throw invalid(`The label on ${place} needs an id, and a rater of up to 100 characters.`);

      const given = answers.flatMap(({ field, column }) => {
        const value = valueOf(field, cellAt(row, column));
        return value === undefined ? [] : [[field.id, value] as const];
      });
      const values = Object.fromEntries(given);
      const { content, errors } = readLabel(askedOf(fields, { values }), {
        values,
        cannotJudge: booleanOf(textAt(row, cannotJudge)) ?? false,
        note: textAt(row, note),
        corrected: textAt(row, corrected),
        highlights: highlightsOf(row, highlights, themes),
      });
      const faulty = answers.find(({ field }) => errors[field.id]);
      if (faulty)
        throw invalid(
          `On ${place}, ${faulty.field.name} is ${quote(textAt(row, faulty.column))}. ${errors[faulty.field.id]}`,
        );

      const label = {
        place,
        caseId,
        repetition: repetitionOf(row, repetition),
        rater: name,
        kind: textAt(row, kind) === "settlement" ? "settlement" : "rating",
        content,
      } as const;
      const key = JSON.stringify([caseId, label.repetition, label.kind === "rating" && name]);
      const earlier = places.get(key);
      if (earlier)
        throw invalid(`${quote(name)} labels ${quote(caseId)} on both ${earlier} and ${place}. Keep one.`);
      places.set(key, place);
      return label;
    });
}
