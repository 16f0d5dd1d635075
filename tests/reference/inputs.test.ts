import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/core/values/json";
import { casesIn } from "../support/files";
import { referenceJson, referencePath } from "./data";

test.each(Object.entries(referenceJson("inputs/expected.json")))(
  "%s",
  async (name, { cases, keepsText, refusedNaming = [] }) => {
    const read = () => casesIn({ name, bytes: readFileSync(referencePath(`inputs/${name}`)) });

    if (cases)
      expect((await read()).map(({ id, input, expected }) => ({ id, input, expected }))).toEqual(cases);
    if (keepsText) expect(stringifyJson(await read())).toContain(keepsText);
    for (const cause of refusedNaming) await expect(read()).rejects.toThrow(new RegExp(`\\b${cause}\\b`));
  },
);
