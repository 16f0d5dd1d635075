import { casesFromTable, caseTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";

export const fileOf = (name, text) => ({
  name,
  bytes: typeof text === "string" ? new TextEncoder().encode(text) : text,
});

export const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Cases whose expected answer is their question, so that an echo passes. */
export const echoCases = (count) =>
  range(count).map((n) => ({ id: `c${n}`, question: `q${n}`, expected: `q${n}` }));

/** A download, as a file that can be imported again. */
export async function downloaded({ fileName, chunks }) {
  const parts = [];
  for await (const chunk of chunks) parts.push(Buffer.from(chunk));
  return fileOf(fileName, new Uint8Array(Buffer.concat(parts)));
}

export async function casesIn(file, mapping) {
  const table = caseTable(await readTable(file));
  return casesFromTable(table, resolveMapping(table, mapping)).cases;
}

/** A file's rows, as objects. */
export const recordsIn = async (file) => (await readTable(file)).rows.map(({ values }) => ({ ...values }));
