import { readFile, stat } from "node:fs/promises";
import { FILE_TOO_LARGE, MAX_FILE_BYTES, type Layout } from "@/lib/core/dataset/import";
import { AppError, invalid } from "@/lib/core/errors";
import { readTable } from "@/lib/files/read-table";
import type { Table } from "@/lib/files/table";

export async function readBytes(file: string): Promise<Uint8Array> {
  try {
    if ((await stat(file)).size <= MAX_FILE_BYTES) return await readFile(file);
  } catch (error) {
    throw invalid(`${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  throw invalid(`${file}: ${FILE_TOO_LARGE}`);
}

/** Runs `read`, and names the file in any refusal. */
export async function inFile<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof AppError ? invalid(`${file}: ${error.message}`) : error;
  }
}

export async function readTableFile(file: string, layout?: Layout): Promise<Table> {
  const bytes = await readBytes(file);
  return inFile(file, () => readTable({ name: file, bytes, layout }));
}
