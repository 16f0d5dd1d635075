import { expect, test } from "vitest";
import { DATASET_FORMATS } from "@/lib/core/dataset/formats";
import { asText } from "@/lib/core/values/json";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { importCases } from "@/lib/services/datasets/import-cases";
import { givenProject } from "../support/api";
import { casesIn, downloaded, fileOf } from "../support/files";
import { givenAdmin } from "../support/given";

const YAML = "- { id: 1.1, python: 3.1, expected: True }\n- { id: 1.10, python: 3.10, expected: 3.10 }";

const spelling = ({ id, input, expected }) => [id, asText(input.python), asText(expected)];

async function givenImport(text = YAML) {
  const admin = await givenAdmin();
  const { datasetId } = await importCases(admin, { name: "Versions", file: fileOf("cases.yaml", text) });
  const exported = async (format) => downloaded(await exportDataset(admin, { datasetId, format }));
  return { admin, datasetId, exported };
}

test.each(Object.keys(DATASET_FORMATS))("scalars come back from storage as typed, in %s", async (format) => {
  const { admin, datasetId, exported } = await givenImport();
  const file = await exported(format);

  expect((await casesIn(file)).map(spelling)).toEqual([
    ["1.1", "3.1", "True"],
    ["1.10", "3.10", "3.10"],
  ]);
  expect(await importCases(admin, { datasetId, file })).toMatchObject({ version: 1 });
});

test("the editor can change 3.1 to 3.10", async () => {
  const { admin, datasetId, exported } = await givenImport("- { id: a, python: 3, expected: 3.1 }");
  const cells = [["expected", { text: "3.10", isJson: true }]];
  await saveEdit(admin, { datasetId, baseVersion: 1, changed: [{ caseId: "a", cells }] });

  expect((await casesIn(await exported("jsonl"))).map(spelling)).toEqual([["a", "3", "3.10"]]);
});

test("the API keeps the spelling of ids, cases and a check's value, and takes 1.0 as a setting", async () => {
  const { api, datasetId, run, configOf } = await givenProject({ cases: [{ id: "a", question: "3.12" }] });
  const items = `/evaluation/datasets/${datasetId}/items`;
  await api.post(items, '{"items": [{"id": 1.10, "input": {"question": 3.10}, "expected": 3.10}]}');
  expect((await api.send("GET", items)).text).toContain(
    '"id":"1.10","input":{"question":3.10},"expected":3.10',
  );

  const config = JSON.stringify(configOf("Hello")).replace(/}$/, ', "temperature": 1.0}');
  await api.post("/agents", `{"name": "Warm", "config": ${config}}`);

  const { evaluatorId } = await api.post(
    "/evaluation/evaluators/setup",
    '{"definition": {"name": "Has", "type": "boolean"}, "config": {"kind": "assertion", "check": "contains", "value": 3.10}}',
  );
  const { scores } = await api.drained(await run({ evaluatorIds: [evaluatorId] }));
  expect(scores).toMatchObject([{ figure: 0.5 }]);
});
