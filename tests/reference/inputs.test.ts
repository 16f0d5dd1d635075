import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/core/json";
import { casesFromTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";
import { referenceJson, referencePath } from "./data";

test.each(Object.entries(referenceJson("inputs/expected.json")))(
  "%s",
  (name, { cases, keepsText, refusedNaming = [] }) => {
    function read() {
      const table = readTable({ name, bytes: readFileSync(referencePath(`inputs/${name}`)) });
      return casesFromTable(table, resolveMapping(table));
    }

    if (cases) expect(read().map(({ id, input, expected }) => ({ id, input, expected }))).toEqual(cases);
    if (keepsText) expect(stringifyJson(read())).toContain(keepsText);
    for (const cause of refusedNaming) expect(read).toThrow(new RegExp(`\\b${cause}\\b`));
  },
);
