import { COLUMN_ROLES } from "@/lib/core/dataset/import";
import { stringifyJson } from "@/lib/core/values/json";
import { previewInput, previewValue } from "@/lib/core/values/shown";
import { clip, plural } from "@/lib/core/values/text";
import { note, print, printable, printJson } from "@/lib/platform/terminal";
import { readCaseFile, readSuiteCases } from "@/lib/suite/config/read-cases";
import { isSuiteFile, readSuite } from "@/lib/suite/config/read-suite";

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
