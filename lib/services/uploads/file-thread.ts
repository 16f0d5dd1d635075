// A worker thread that reads an uploaded file, so that no file can hold up the server or use up its memory.
import type { LayoutChoices, UploadedFile } from "@/lib/core/dataset/import";
import { AppError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/core/values/json";
import { openFile } from "@/lib/files/read-table";
import type { Table } from "@/lib/files/table";

/** The main thread parses one chunk of rows in one turn. */
const CHUNK_CHARACTERS = 2 ** 16;

export interface ParsedFile {
  /** False if the file was refused before its sheets and top rows were known. */
  isOpen: boolean;
  choices?: LayoutChoices;
  /** The rows are JSON lists, since a message between threads would not keep a number's spelling. */
  table?: Omit<Table, "rows"> & { chunks: string[] };
  refusal?: string;
}

function chunksOf(rows: Table["rows"]): string[] {
  const chunks: string[] = [];
  let texts = [] as string[];
  let characters = 0;
  for (const [index, row] of rows.entries()) {
    const text = stringifyJson(row);
    texts.push(text);
    characters += text.length;
    if (characters < CHUNK_CHARACTERS && index < rows.length - 1) continue;
    chunks.push(`[${texts.join(",")}]`);
    [texts, characters] = [[], 0];
  }
  return chunks;
}

export default async function readFile(file: UploadedFile): Promise<ParsedFile> {
  const reading: ParsedFile = { isOpen: false };
  try {
    const { choices, read } = await openFile(file);
    Object.assign(reading, { isOpen: true, choices });
    const { rows, ...rest } = read();
    return { ...reading, table: { ...rest, chunks: chunksOf(rows) } };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { ...reading, refusal: error.message };
  }
}
