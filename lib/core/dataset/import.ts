import { z } from "zod";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export const FILE_TOO_LARGE = "The file is larger than 16 MiB. Split it, and import the parts one by one.";

/** The size limit of a gzipped or Parquet file, once unpacked. */
export const MAX_UNPACKED_BYTES = 64 * 1024 * 1024;

export const UNPACKS_TOO_LARGE =
  "The file unpacks to more than 64 MiB. Split it, and import the parts one by one.";

/** Each may also be gzipped, with `.gz` added. */
export const FILE_EXTENSIONS = [
  "csv",
  "tsv",
  "xlsx",
  "json",
  "jsonl",
  "ndjson",
  "yaml",
  "yml",
  "parquet",
] as const;

export const FILE_FORMATS = "CSV, TSV, XLSX, JSON, JSONL, YAML or Parquet";

export const MAX_ROWS = 500_000;

export const TOO_MANY_ROWS = "The file has more than 500,000 rows.";

export const MAX_COLUMNS = 500;

export const TOO_MANY_COLUMNS = `The file has more than ${MAX_COLUMNS} columns.`;

/** The cell limit of a CSV, a workbook or a Parquet file, counting empty cells. */
export const MAX_CELLS = 10_000_000;

/** How much memory the server gives to reading one file. */
export const MAX_READING_MIB = 1024;

export const MAX_DEPTH = 64;

/** How deeply the JSON of a suite's upload may be nested. */
export const MAX_UPLOAD_DEPTH = 4 * MAX_DEPTH;

export type FileExtension = (typeof FILE_EXTENSIONS)[number];

export const COLUMN_ROLES = {
  input: "Input",
  expected: "Expected",
  id: "Id",
  metadata: "Metadata",
  spec: "Case settings",
  ignore: "Leave out",
} as const;

export type ColumnRole = keyof typeof COLUMN_ROLES;

/** The roles that only one column can have. */
export const SINGLE_ROLES: ColumnRole[] = ["id", "expected"];

/** Pairs rather than an object, since a column can have any name. */
export const columnMapping = z.array(
  z.tuple([z.string(), z.enum(Object.keys(COLUMN_ROLES) as ColumnRole[])]),
);

export type ColumnMapping = z.output<typeof columnMapping>;

/** Where the table is in a workbook. An omitted setting is detected. */
export const layout = z.strictObject({
  sheet: z.string().min(1).max(200).optional().describe("The name of a workbook's sheet."),
  header: z
    .union([z.boolean(), z.int().min(1)], "Give the number of the header's row, true or false.")
    .optional()
    .describe(
      "The row that has the column names. With false there is none, and they are column1, column2 and so on.",
    ),
});

export type Layout = z.output<typeof layout>;

/** How a sheet was read, and what else a person can choose. */
export interface LayoutChoices {
  sheet?: string;
  sheets: string[];
  topRows: { line: number; text: string }[];
}

export const uploadedFile = z.object({
  name: z.string().max(500),
  bytes: z.instanceof(Uint8Array<ArrayBufferLike>),
  layout: layout.optional(),
});

export type UploadedFile = z.output<typeof uploadedFile>;
