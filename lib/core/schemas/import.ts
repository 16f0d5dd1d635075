import { z } from "zod";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export const FILE_TOO_LARGE = "The file is larger than 16 MiB. Split it, and import the parts one by one.";

export const FILE_EXTENSIONS = ["csv", "tsv", "xlsx", "json", "jsonl", "ndjson", "yaml", "yml"] as const;

export const FILE_FORMATS = "CSV, TSV, XLSX, JSON, JSONL or YAML";

export const MAX_ROWS = 500_000;

export const MAX_COLUMNS = 500;

export const MAX_DEPTH = 64;

export type FileExtension = (typeof FILE_EXTENSIONS)[number];

export const COLUMN_ROLES = {
  input: "Input",
  expected: "Expected",
  id: "Id",
  metadata: "Metadata",
  spec: "Case settings",
  ignore: "Leave out",
  /** These two only in a file of questions with their answers. */
  output: "Answer",
  context: "Retrieved context",
} as const;

export type ColumnRole = keyof typeof COLUMN_ROLES;

/** The roles that only one column can have. */
export const SINGLE_ROLES: ColumnRole[] = ["id", "expected", "output", "context"];

/** Pairs rather than an object, since a column can have any name. */
export const columnMapping = z.array(
  z.tuple([z.string(), z.enum(Object.keys(COLUMN_ROLES) as ColumnRole[])]),
);

export type ColumnMapping = z.output<typeof columnMapping>;

export const uploadedFile = z.object({ name: z.string().max(500), bytes: z.instanceof(Uint8Array) });

export interface UploadedFile {
  name: string;
  bytes: Uint8Array;
}
