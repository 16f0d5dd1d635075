import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { LosslessNumber } from "lossless-json";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { DATASET_FORMATS } from "@/lib/core/dataset/formats";
import { canonicalJson, stringifyJson } from "@/lib/core/values/json";
import { writeCases } from "@/lib/files/write-cases";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { importCases } from "@/lib/services/datasets/import-cases";
import { casesIn, downloaded, fileOf } from "../support/files";
import { givenAdmin, givenDataset } from "../support/given";
import { typed } from "../support/grid";
import { SEEDED } from "../support/random";

const FORMATS = Object.keys(DATASET_FORMATS);

const AWKWARD = [
  ...[
    "007",
    "1e3",
    "12345678901234567891",
    "false",
    "TRUE",
    "null",
    "no",
    "",
    " ",
    " padded ",
    "2024-01-02",
    "~",
  ],
  ...[
    "=A1",
    "+1",
    "-1",
    "@x",
    "'=A1",
    "\t=A1",
    "a\nb",
    "a\r\nb",
    "a\n",
    '"quoted"',
    "{}",
    "_x0041_",
    "&amp;<",
    "\0",
  ],
  ...[
    "École",
    "e\u0301",
    "日本語",
    "مرحبا",
    "👍🏽",
    "\ufeffx",
    "\u2028",
    "\u0085",
    "```",
    "sep=;",
    "# x",
    "a,b;c|d",
  ],
  ...[0, -1.5, 1e21, 1e-7, false, true, null, [], { a: [1, "1"] }],
  ...["12345678901234567891", "0.12345678901234567891"].map((digits) => new LosslessNumber(digits)),
];

const value = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: "binary" }),
);
const name = fc.constantFrom(
  "q",
  "id",
  "Answer",
  "tags",
  "input",
  "input.q",
  "=x",
  "a b",
  " pad",
  "x (json)",
  "é",
  "7",
);
const fields = (minKeys) => fc.dictionary(name, value, { minKeys, maxKeys: 3, noNullPrototype: true });
const cases = fc.uniqueArray(
  fc.record(
    {
      id: fc.constantFrom("1", "01", "1.0", "=A1", "é", "true", "12345678901234567891", "a,b"),
      input: fields(1),
      expected: value,
      metadata: fields(0),
    },
    { requiredKeys: ["id", "input", "metadata"], noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 5, selector: ({ id }) => id },
);

const linesOf = (items) => items.map((item) => stringifyJson(item)).join("\n");

const written = async (items, format) =>
  downloaded(
    await writeCases({ name: "a", version: 1 }, format, async function* () {
      yield items.map((item) => ({ metadata: {}, spec: {}, ...item }));
    }),
  );

test.each(FORMATS)("any cases come back from %s as they were", async (format) => {
  await fc.assert(
    fc.asyncProperty(cases, async (items) => {
      const stored = await casesIn(fileOf("a.jsonl", linesOf(items)));
      expect(stored.map(canonicalJson)).toEqual(items.map((item) => canonicalJson({ ...item, spec: {} })));
      expect((await casesIn(await written(stored, format))).map(canonicalJson)).toEqual(
        stored.map(canonicalJson),
      );
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test("export and then import makes no new version, in any format", async () => {
  const admin = await givenAdmin();
  const everyValue = AWKWARD.map((item, id) => ({
    id: `c${id}`,
    input: { q: item },
    expected: item,
    metadata: {},
  }));
  const everyText = everyValue.filter(
    ({ expected }) => typeof expected === "string" && !/\p{Cc}/u.test(expected),
  );

  await fc.assert(
    fc.asyncProperty(cases, async (items) => {
      const datasetId = await givenDataset(admin, linesOf(items));
      for (const format of FORMATS) {
        const file = await downloaded(await exportDataset(admin, { datasetId, format }));
        expect(await importCases(admin, { datasetId, file }), format).toMatchObject({
          version: 1,
          unchanged: items.length,
        });
      }
    }),
    { ...SEEDED, numRuns: 12, examples: [[everyValue], [everyText]] },
  );
});

test.each([
  [["notes", "metadata"], { renames: [["metadata.notes", "input.notes"]] }],
  [["notes", "ignore"], { changed: [typed("c0", { "input.notes": "new" })] }],
  [["expected", "ignore"], { changed: [typed("c0", { expected: "new" })] }],
])("nor does it after an import with %j and an edit of that column", async (use, draft) => {
  const admin = await givenAdmin();
  const file = fileOf("a.csv", "id,question,notes,expected\nc0,q,n,e");
  const { datasetId } = await importCases(admin, { name: "A", file, mapping: [use] });
  await saveEdit(admin, { datasetId, baseVersion: 1, ...draft });

  for (const format of FORMATS) {
    const exported = await downloaded(await exportDataset(admin, { datasetId, format }));
    expect((await importCases(admin, { datasetId, file: exported })).version, format).toBe(2);
  }
});

test("no exported cell opens as a formula, and a CSV says that it is UTF-8", async () => {
  const items = ["=A1", "+A1", "-A1", "@A1", "\t=A1", " =A1"].map((text, id) => ({
    id: `=${id}`,
    input: { "=q": text },
    expected: "École",
  }));

  for (const format of ["csv", "tsv"]) {
    const { bytes } = await written(items, format);
    expect([...bytes.slice(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    const cells = Papa.parse(new TextDecoder().decode(bytes)).data.flat();
    expect(cells).toContain("École");
    expect(cells.filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  }
  const sheet = strFromU8(unzipSync((await written(items, "xlsx")).bytes)["xl/worksheets/sheet1.xml"]);
  expect(sheet).toContain('t="inlineStr"><is><t xml:space="preserve">=A1<');
  expect(sheet).not.toMatch(/<f[ >]/);
});

test("a value that a workbook would cut is refused", async () => {
  await expect(written([{ id: "long", input: { q: "x".repeat(32_768) } }], "xlsx")).rejects.toThrow(
    /“long”.*too long/,
  );
});
