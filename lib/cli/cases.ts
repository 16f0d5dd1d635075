import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { invalid } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/core/json";
import { COLUMN_ROLES, FILE_TOO_LARGE, MAX_FILE_BYTES } from "@/lib/core/schemas/import";
import { previewInput, previewValue } from "@/lib/core/shown";
import { clip, plural } from "@/lib/core/text";
import { casesFromTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";

/** A case's control characters must not reach the terminal. */
const printable = (text: string) => text.replace(/\p{Cc}/gu, " ");

async function readBytes(file: string): Promise<Uint8Array> {
  try {
    if ((await stat(file)).size <= MAX_FILE_BYTES) return await readFile(file);
  } catch (error) {
    throw invalid(`${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  throw invalid(FILE_TOO_LARGE);
}

export async function cases(file: string, { json }: { json?: boolean }): Promise<void> {
  const table = await readTable({ name: file, bytes: await readBytes(file) });
  const mapping = resolveMapping(table);
  const items = casesFromTable(table, mapping);

  const uses = mapping.map(([column, role]) => `${column} as ${COLUMN_ROLES[role].toLowerCase()}`);
  for (const note of [`${plural(items.length, "case")}, with ${uses.join(", ")}.`, ...table.notes])
    console.error(printable(note));

  const lines = items.map(({ id, input, expected }) =>
    printable(
      `${id}  ${clip(previewInput(input), 70)}${expected === undefined ? "" : `  → ${clip(previewValue(expected), 30)}`}`,
    ),
  );
  const records = items.map(({ spec, ...item }) => (Object.keys(spec).length > 0 ? { ...item, spec } : item));
  // The process exits when this returns, so a slow reader must have been given everything by then.
  if (!process.stdout.write(`${json ? stringifyJson(records) : lines.join("\n")}\n`))
    await once(process.stdout, "drain");
}
