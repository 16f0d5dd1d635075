import { stringifyJson } from "@/lib/core/json";
import { COLUMN_ROLES } from "@/lib/core/schemas/import";
import { previewInput, previewValue } from "@/lib/core/shown";
import { clip, plural } from "@/lib/core/text";
import { readCaseFile, readSuiteCases } from "./suite/read-cases";
import { isSuiteFile, readSuite } from "./suite/read-suite";
import { note, print, printable, printJson } from "./terminal";

export async function cases(file: string, { json }: { json?: boolean }): Promise<void> {
  const { mapping, cases: items } = (await isSuiteFile(file))
    ? await readSuiteCases(await readSuite(file))
    : await readCaseFile(file);

  const uses = mapping.map(([column, role]) => `${column} as ${COLUMN_ROLES[role].toLowerCase()}`);
  note(`${plural(items.length, "case")}, with ${uses.join(", ")}.`);

  const lines = items.map(({ id, input, expected }) =>
    printable(
      `${id}  ${clip(previewInput(input), 70)}${expected === undefined ? "" : `  → ${clip(previewValue(expected), 30)}`}`,
    ),
  );
  const records = items.map(({ spec, ...item }) => (Object.keys(spec).length > 0 ? { ...item, spec } : item));
  await (json ? printJson(stringifyJson(records)) : print(lines.join("\n")));
}
