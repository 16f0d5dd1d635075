// What the workbook reader does not tell: which sheets are hidden, which cells are merged, formatted or in error,
// and how much there is to read.
import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from "fflate";
import { MAX_CELLS } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/values/text";
import { readerForFormat, type NumberReader } from "./cell-formats";

const MAX_UNPACKED_MIB = 128;

export interface SheetFacts {
  /** Describes a cell that the workbook reader would silently treat as empty. */
  fault?: string;
  merges: { column: number; top: number; bottom: number }[];
  /** The text of each cell whose format is part of its value, by row and column. */
  formatted: Map<number, Map<number, string>>;
}

const tagsOf = (name: string) => new RegExp(`<(?:\\w+:)?${name}\\s[^>]*>`, "g");

const attribute = (tag: string, name: string) =>
  new RegExp(`[\\s:]${name}=(["'])(.*?)\\1`, "s").exec(tag)?.[2] ?? "";

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", amp: "&", lt: "<", gt: ">" };

const unescaped = (text: string) =>
  text.replace(/&(\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity);

/** The row and column of a cell reference such as B7. Both count from 1. */
function placeOf(reference: string) {
  const [, letters = "A", row = "1"] = /^([A-Z]+)(\d+)/.exec(reference) ?? [];
  return {
    row: Number(row),
    column: [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0),
  };
}

/** The workbook's XML, unpacked into no more memory than it declares. */
function unpack(bytes: Uint8Array): Unzipped {
  let size = 0;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_UNPACKED_MIB * 2 ** 20)
        throw invalid(
          `The workbook unpacks to more than ${MAX_UNPACKED_MIB} MiB. Split it, or save it as CSV.`,
        );
      return true;
    },
  });
}

/** A reader for each style, in the order by which cells refer to styles. */
function numberReaders(styles: string): (NumberReader | undefined)[] {
  const section = (name: string) => styles.split(new RegExp(`</?(?:\\w+:)?${name}\\b`))[1] ?? "";
  const codes = new Map(
    [...section("numFmts").matchAll(tagsOf("numFmt"))].map(([tag]) => [
      attribute(tag, "numFmtId"),
      unescaped(attribute(tag, "formatCode")),
    ]),
  );
  return [...section("cellXfs").matchAll(/<(?:\w+:)?xf\b[^>]*>/g)].map(([tag]) => {
    const id = attribute(tag, "numFmtId");
    return readerForFormat(id, codes.get(id));
  });
}

function formattedCells(xml: string, readers: (NumberReader | undefined)[]): SheetFacts["formatted"] {
  const formatted: SheetFacts["formatted"] = new Map();
  if (!readers.some(Boolean)) return formatted;

  for (const cell of xml.split(/<(?:\w+:)?c(?=\s)/).slice(1)) {
    const tag = cell.slice(0, cell.indexOf(">"));
    const read = readers[Number(attribute(tag, "s"))];
    if (!read || !["", "n"].includes(attribute(tag, "t"))) continue;

    const value = /<(?:\w+:)?v>([^<]+)/.exec(cell)?.[1];
    const text = value && read(Number(value));
    const { row, column } = placeOf(attribute(tag, "r"));
    if (text) formatted.set(row, (formatted.get(row) ?? new Map<number, string>()).set(column, text));
  }
  return formatted;
}

function inspect(xml: string, readers: (NumberReader | undefined)[]): SheetFacts & { area: number } {
  let rows = 0;
  let columns = 0;
  let fault: string | undefined;
  for (const [tag] of xml.matchAll(tagsOf("c"))) {
    const reference = /\sr=["'](\w+)/.exec(tag)?.[1] ?? "";
    if (/\st=["']e["']/.test(tag))
      fault ??= `cell ${reference} holds an error such as #N/A. Correct or clear it.`;
    const { row, column } = placeOf(reference);
    [rows, columns] = [Math.max(rows, row), Math.max(columns, column)];
  }
  if (
    /(<\/f>|<f\b[^>]*\/>)(<v\s*\/>|<v><\/v>)?<\/c>/.test(xml.replace(/<c\s[^>]*t="str"[^>]*>.*?<\/c>/gs, ""))
  )
    fault ??= "some formulas were never worked out. Open it in a spreadsheet program and save it again.";

  const merges = [...xml.matchAll(tagsOf("mergeCell"))].map(([tag]) => {
    const [from = "", to = from] = attribute(tag, "ref").split(":");
    return { column: placeOf(from).column, top: placeOf(from).row, bottom: Math.min(rows, placeOf(to).row) };
  });
  return { fault, merges, formatted: formattedCells(xml, readers), area: rows * columns };
}

/** The workbook with only its visible sheets of cells, and the facts of each, in order. */
export function openWorkbook(bytes: Uint8Array): { workbook: Uint8Array; facts: SheetFacts[] } {
  const files = unpack(bytes);
  const textOf = (name: string) => strFromU8(files[name] ?? new Uint8Array());
  const targets = new Map(
    [...textOf("xl/_rels/workbook.xml.rels").matchAll(tagsOf("Relationship"))]
      .filter(([tag]) => attribute(tag, "Type").endsWith("/worksheet"))
      .map(([tag]) => [attribute(tag, "Id"), attribute(tag, "Target").replace(/^(\/?xl\/)?/, "xl/")]),
  );

  const readers = numberReaders(textOf("xl/styles.xml"));
  const facts: ReturnType<typeof inspect>[] = [];
  const index = textOf("xl/workbook.xml").replace(
    /<(?:\w+:)?sheet\s(?:[^>"]|"[^"]*")*>(?:<\/(?:\w+:)?sheet>)?/g,
    (tag) => {
      const name = targets.get(attribute(tag, "id"));
      // A part that two sheets name is read once.
      targets.delete(attribute(tag, "id"));
      if (!name) return "";
      if (/hidden/i.test(attribute(tag, "state"))) {
        files[name] = strToU8("<worksheet><sheetData/></worksheet>");
        return "";
      }
      // Formatting alone can stretch a sheet to a million empty rows.
      const xml = textOf(name).replace(/<(?:\w+:)?(dimension\s[^>]*|c\s[^>]*\br=[^>]*)\/>/g, "");
      files[name] = strToU8(xml);
      facts.push(inspect(xml, readers));
      return tag;
    },
  );

  if (facts.reduce((cells, { area }) => cells + area, 0) > MAX_CELLS)
    throw invalid(
      `The workbook spans more than ${formatCount(MAX_CELLS)} cells. Remove any stray value far from the table.`,
    );
  // LibreOffice writes "true", and the reader would count such a workbook's dates from 1900.
  const settled = index.replace(/\bdate1904=["']true["']/, 'date1904="1"');
  return { workbook: zipSync({ ...files, "xl/workbook.xml": strToU8(settled) }, { level: 0 }), facts };
}
