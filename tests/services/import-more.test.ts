import { expect, test } from "vitest";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { importCases } from "@/lib/services/datasets/import-cases";
import { previewImport } from "@/lib/services/datasets/preview-import";
import { givenClient } from "../support/api";
import { casesIn, downloaded, fileOf } from "../support/files";
import { givenAdmin } from "../support/given";

const WHOLE = "id,question,context,expected,tags,maxTurns\na,Tea?,Menu,yes,drinks,3";

const STORED = {
  id: "a",
  input: { question: "Tea?", context: "Menu" },
  expected: "yes",
  metadata: { tags: "drinks" },
  spec: { maxTurns: "3" },
};

async function givenImported(text = WHOLE, mapping = undefined) {
  const admin = await givenAdmin();
  const { datasetId } = await importCases(admin, { name: "Menu", file: fileOf("a.csv", text), mapping });
  const stored = async () =>
    casesIn(await downloaded(await exportDataset(admin, { datasetId, format: "jsonl" })));

  async function importMore(more, { name = "a.csv", mapping } = {}) {
    await importCases(admin, { datasetId, file: fileOf(name, more), mapping });
    return stored();
  }
  return { admin, datasetId, stored, importMore };
}

test.each([
  ["a.csv", "id,question\na,Cake?", { input: { question: "Cake?", context: "Menu" } }],
  ["a.csv", "id,expected\na,no", { expected: "no" }],
  ["a.jsonl", '{"id": "a", "input": {"context": "Card"}}', { input: { question: "Tea?", context: "Card" } }],
  [
    "a.csv",
    "id,context (json),expected (json),Max Turns\na,,,",
    { input: { question: "Tea?" }, expected: undefined, spec: {} },
  ],
])("%s with %j changes only the columns that it has", async (name, text, changes) => {
  const { importMore } = await givenImported();
  expect(await importMore(text, { name })).toEqual([{ ...STORED, ...changes }]);
});

test("the preview counts a file that only lacks columns as no change", async () => {
  const { admin, datasetId } = await givenImported();
  const { counts } = await previewImport(admin, { datasetId, file: fileOf("a.csv", "id,question\na,Tea?") });
  expect(counts).toEqual({ added: 0, changed: 0, unchanged: 1 });
});

test("a new case still needs an input", async () => {
  const { importMore } = await givenImported();
  await expect(importMore("id,expected\nb,no")).rejects.toThrow(/“b” would have no input/);
});

test("a column that is given another use leaves its old one", async () => {
  const { importMore } = await givenImported("id,question,solution\na,Tea?,yes");
  const [item] = await importMore("id,solution\na,yes", { mapping: [["solution", "expected"]] });
  expect([item.input, item.expected]).toEqual([{ question: "Tea?" }, "yes"]);
});

test("each column keeps the use that it was given, through a file that lacks the others", async () => {
  const mapping = [
    ["key", "id"],
    ["solution", "expected"],
    ["remark", "metadata"],
  ];
  const { importMore } = await givenImported("key,question,solution,remark\na,Tea?,yes,old", mapping);
  await importMore("key,question\na,Cake?");

  expect(await importMore("key,solution,remark\na,no,new")).toEqual([
    { id: "a", input: { question: "Cake?" }, expected: "no", metadata: { remark: "new" }, spec: {} },
  ]);
});

test("the API's import keeps other columns too, and its items replace a case whole", async () => {
  const { admin, datasetId, stored } = await givenImported();
  const api = await givenClient(admin);
  const cases = [{ id: "a", input: { question: "Cake?" } }];

  const document = { format: "assay.dataset/v1", cases };
  await api.post(`/evaluation/datasets/${datasetId}/import`, { expectedRevision: 1, document });
  expect(await stored()).toEqual([{ ...STORED, input: { question: "Cake?", context: "Menu" } }]);

  await api.post(`/evaluation/datasets/${datasetId}/items`, { items: cases });
  expect(await stored()).toEqual([{ ...cases[0], metadata: {}, spec: {} }]);
});
