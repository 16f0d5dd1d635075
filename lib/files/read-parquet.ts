import { isUtf8 } from "node:buffer";
import {
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type Compressors,
  type FileMetaData,
  type SchemaTree,
} from "hyparquet";
import { compressors, decompressZstd } from "hyparquet-compressors";
import {
  MAX_CELLS,
  MAX_ROWS,
  MAX_UNPACKED_BYTES,
  TOO_MANY_ROWS,
  UNPACKS_TOO_LARGE,
} from "@/lib/core/dataset/import";
import { AppError, invalid, messageOf } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import { parseJson, parseTypedJson, type Json } from "@/lib/core/values/json";
import { formatCount, quote } from "@/lib/core/values/text";
import { checkDepth } from "./json-records";
import { dateText, type Table } from "./table";

/** Counts bytes, and refuses the file once they pass the limit. */
function sizeLimit(): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total > MAX_UNPACKED_BYTES) throw invalid(UNPACKS_TOO_LARGE);
  };
}

function limitedCodecs(): Compressors {
  const count = sizeLimit();
  const codecs: Compressors = {
    ...compressors,
    ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  };
  return Object.fromEntries(
    Object.entries(codecs).map(([name, decompress]) => [
      name,
      (input: Uint8Array, length: number) => {
        count(length);
        return decompress(input, length);
      },
    ]),
  );
}

function checkSize({ row_groups: groups }: FileMetaData): void {
  if (sum(groups.map((group) => Number(group.num_rows))) > MAX_ROWS) throw invalid(TOO_MANY_ROWS);
  const values = groups.flatMap(({ columns }) =>
    columns.map((column) => Number(column.meta_data?.num_values ?? 0)),
  );
  if (sum(values) > MAX_CELLS)
    throw invalid(
      `The file holds more than ${formatCount(MAX_CELLS)} values. Split it, or leave out some columns.`,
    );
}

/** The shortest decimal that is this 32-bit number, so that 0.1 is not 0.10000000149. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

const PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

function numberOf(value: number | bigint, { element }: SchemaTree): Json {
  const { type, logical_type: logical, converted_type: converted, name, scale = 0 } = element;
  if (logical?.type === "TIME") {
    const time = new Date(Number(value) / PER_MILLISECOND[logical.unit]);
    return time.toISOString().slice(11, -1).replace(".000", "");
  }
  if (typeof value === "bigint") return parseJson(String(value));
  // pandas writes a missing number as NaN.
  if (!Number.isFinite(value)) return Number.isNaN(value) ? null : String(value);
  if (converted !== "DECIMAL") return type === "FLOAT" ? shortestFloat(value) : value;

  const digits = String(value);
  if (Number(value.toPrecision(15)) !== value || Math.abs(value) >= 1e15)
    throw invalid(
      `${quote(name)} holds a decimal of over 15 digits, near ${digits}. Save that column as text.`,
    );
  const padded = value.toFixed(scale);
  return padded.length <= 16 ? parseTypedJson(padded) : value;
}

/** A list or a map keeps its items in a repeated group, and a struct keeps each field under its name. */
function partOf(tree: SchemaTree, key?: string): SchemaTree {
  const { element, children } = tree;
  const [group = tree] = children;
  if (element.converted_type === "MAP") return group.children[1] ?? group;
  if (key !== undefined) return children.find((child) => child.element.name === key) ?? tree;
  if (element.converted_type !== "LIST") return tree;
  return group.children.length === 1 ? (group.children[0] ?? group) : group;
}

function jsonReader(): (value: unknown, tree: SchemaTree) => Json {
  // Parquet stores a repeated text once, so the size of the pages does not limit the size of the values.
  const count = sizeLimit();

  return function jsonOf(value, tree): Json {
    if (value === null || value === undefined) return null;
    if (typeof value === "boolean") return value;
    if (typeof value === "number" || typeof value === "bigint") return numberOf(value, tree);
    if (value instanceof Date) return dateText(value);
    if (typeof value === "string") {
      count(value.length);
      return value;
    }
    if (value instanceof Uint8Array) {
      if (isUtf8(value)) return jsonOf(new TextDecoder().decode(value), tree);
      throw invalid(
        `The column ${quote(tree.path[0] ?? "")} holds binary data, such as images. Save the file without it.`,
      );
    }
    if (Array.isArray(value)) return value.map((item) => jsonOf(item, partOf(tree)));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, jsonOf(item, partOf(tree, key))]),
    );
  };
}

async function recordsOf(bytes: Uint8Array) {
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    checkSize(metadata);
    const records = await parquetReadObjects({ file, metadata, compressors: limitedCodecs(), utf8: false });
    return { records, fields: parquetSchema(metadata).children };
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw invalid(`The file cannot be read as Parquet: ${messageOf(error)}.`);
  }
}

export async function readParquet(bytes: Uint8Array): Promise<Table> {
  const { records, fields } = await recordsOf(bytes);
  const jsonOf = jsonReader();

  const rows = records.map((record, index) => {
    const cells = fields.map(
      (field) => [field.element.name, jsonOf(record[field.element.name], field)] as const,
    );
    // Every row has every column, so null is the only way to say that a value is missing.
    const values = Object.fromEntries(cells.filter(([, value]) => value !== null));
    return checkDepth({ place: `row ${index + 1}`, values });
  });
  return { columns: fields.map(({ element }) => element.name), rows, notes: [] };
}
