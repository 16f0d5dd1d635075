import { z } from "zod";
import { id, integerBetween, line, name } from "../values/schemas";
import { splitColumn } from "./columns";
import { OPERATORS, type Condition } from "./filter";

export const version = integerBetween(0, 2 ** 31 - 1);

export const caseId = line("an id");

const column = z.string().refine((text) => text === "expected" || splitColumn(text), "That is not a column.");

const newColumn = column
  .pipe(line("the column's name"))
  .refine((text) => splitColumn(text)?.field !== "", "Enter the column's name.");

export const caseFilter = z.strictObject({
  search: z.string().max(200).default(""),
  conditions: z
    .array(
      z.strictObject({
        column,
        operator: z.enum(Object.keys(OPERATORS) as Condition["operator"][]),
        value: z.string().max(200).default(""),
      }),
    )
    .max(10)
    .default([]),
});

export const caseQuery = caseFilter.extend({ datasetId: id, version, sliceId: id.optional() });

export type CaseQuery = z.output<typeof caseQuery>;

/** Pairs of a column and its value. A null empties the cell. */
const cells = z.array(
  z.tuple([column, z.strictObject({ text: z.string(), isJson: z.boolean() }).nullable()]),
);

export const datasetEdit = z.strictObject({
  datasetId: id,
  /** The version that the editor had open. */
  baseVersion: version,
  message: z.string().trim().max(500, "Use at most 500 characters.").default(""),
  changed: z.array(z.strictObject({ caseId, cells })).default([]),
  /** Without an id, a case gets one made from its input. */
  added: z.array(z.strictObject({ caseId: caseId.optional(), cells })).default([]),
  archived: z.array(caseId).default([]),
  /** Renames apply last, so `cells` use the columns' old names. */
  renames: z
    .array(z.tuple([column, newColumn.nullable()]))
    .max(500)
    .default([]),
  /** The user's answers to the conflicts that they were shown at `headVersion`. */
  resolved: z
    .strictObject({
      headVersion: version,
      choices: z.array(z.tuple([caseId, z.enum(["both", "mine", "theirs"])])),
      columns: z.array(z.tuple([column, z.enum(["mine", "theirs"])])).default([]),
    })
    .optional(),
});

export type DatasetEdit = z.output<typeof datasetEdit>;

export const sliceInput = z.strictObject({
  datasetId: id,
  /** A slice that has this name already gets a new version. */
  name,
  cases: z.discriminatedUnion("by", [
    caseFilter.extend({ by: z.literal("filter") }),
    // Selects the cases again by the slice's current filter.
    z.strictObject({ by: z.literal("refresh") }),
    z.strictObject({
      by: z.literal("hand"),
      caseIds: z.array(caseId).min(1, "Select some cases."),
      change: z.enum(["set", "add", "remove"]).default("set"),
    }),
  ]),
});
