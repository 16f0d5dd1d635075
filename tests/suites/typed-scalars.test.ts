import { expect, test } from "vitest";
import { givenFolder, givenSuite } from "../support/suite";

const ECHO = "export default (input) => input.says;";

const suiteWith = (text) =>
  givenFolder({
    "echo.mjs": ECHO,
    "assay.yaml": `name: typed\nagents:\n  echo: { kind: module, path: echo.mjs, version: 1.10 }\n${text}`,
  });

/** The ids of the cases that pass the only evaluator. */
async function passing(folder) {
  const { stderr } = await folder.assay("run --output out");
  const attempts = folder.lines();
  expect(attempts.length, stderr).toBeGreaterThan(0);
  return attempts
    .filter(({ scores }) => Object.values(scores)[0].value === 1)
    .map(({ caseId }) => caseId)
    .sort();
}

const TYPED = [
  ["3.10", "3.1"],
  ["True", "true"],
  ["NULL", "null"],
  ["1e3", "1000"],
  ["2.0", "2"],
  ["007", "7"],
  ["0x1F", "31"],
  ["+1", "1"],
  ["1_000", "1000"],
];

const casesWith = (setting) =>
  TYPED.flatMap(([typed, read]) => [
    `  - { id: as ${typed}, says: "${typed}", ${setting(typed)} }`,
    `  - { id: not ${typed}, says: "${read}", ${setting(typed)} }`,
  ]).join("\n");

const AS_TYPED = TYPED.map(([typed]) => `as ${typed}`).sort();

test.each(["equals", "contains"])("%s goes by an expected scalar as it was typed", async (check) => {
  const cases = casesWith((typed) => `expected: ${typed}`);
  const evaluators = `evaluators: [{ name: right, kind: assertion, check: ${check} }]`;
  expect(await passing(suiteWith(`cases:\n${cases}\n${evaluators}`))).toEqual(AS_TYPED);

  const folder = suiteWith(`cases: cases.yaml\n${evaluators}`);
  folder.write("cases.yaml", cases);
  expect(await passing(folder)).toEqual(AS_TYPED);
});

test("a case's own checks go by their values as typed, and keep their settings", async () => {
  const cases = casesWith((typed) => `checks: [{ check: contains, value: ${typed}, not: False }]`);
  const evaluators = "evaluators: [{ name: own, kind: assertion, check: caseChecks }]";
  expect(await passing(suiteWith(`cases:\n${cases}\n${evaluators}`))).toEqual(AS_TYPED);
});

test.each([
  [
    "cases.jsonl",
    '{"id": 1.1, "says": "3.12", "expected": 3.10}\n{"id": 1.10, "says": "3.10", "expected": 3.10}',
  ],
  ["cases.csv", "id,says,expected (json)\n1.1,3.12,3.10\n1.10,3.10,3.10"],
])("a number in %s keeps its spelling", async (name, text) => {
  const folder = suiteWith(`cases: ${name}\nevaluators: [{ name: right, kind: assertion, check: contains }]`);
  folder.write(name, text);
  expect(await passing(folder)).toEqual(["1.10"]);
});

test("an evaluator's value, a gate's ids and a version are as typed, beside settings that stay numbers", async () => {
  const folder = suiteWith(`
cases:
  - { id: 1.1, says: Python 3.12 }
  - { id: 1.10, says: Python 3.10 }
evaluators: [{ name: right, kind: assertion, check: contains, value: 3.10, ignoreCase: True }]
gate:
  right: { minPassRate: 0.50, mustPass: [1.10] }`);

  expect(await passing(folder)).toEqual(["1.10"]);
  expect(await folder.assay("run --output again")).toMatchObject({ code: 0 });
  expect(JSON.parse(folder.read("out/run.json")).arms[0].settings.version).toBe("1.10");
});

test("a number or a boolean in a JSON output is equal by its value", async () => {
  const folder = suiteWith(`
cases:
  - { id: number, says: '{"a": 3.10}', expected: 3.10 }
  - { id: boolean, says: '{"a": true}', expected: True }
  - { id: object, says: '{"a": {"price": 2.5, "ok": true}}', expected: { price: 2.50, ok: True } }
  - { id: other, says: '{"a": 3.12}', expected: 3.10 }
evaluators: [{ name: right, kind: assertion, check: equals, path: a }]`);
  expect(await passing(folder)).toEqual(["boolean", "number", "object"]);
});

test("a prompt gets a number as typed and can still reckon with it, and a function gets a plain one", async () => {
  const { provider, assay, write, lines } = await givenSuite();
  write("types.mjs", "export default ({ python, paid }) => `${typeof python} ${typeof paid}`;");
  write(
    "assay.yaml",
    `name: 2025
cases: [{ python: 3.10, paid: False }]
connections: { local: { kind: openai, baseUrl: "${provider.url}" } }
agents:
  model:
    kind: model
    model: { connection: local, model: 4.10 }
    temperature: 0.70
    prompt: "{{python}}{% if python == 3.1 and python > 3 %} is {{python | times: 2}}{% endif %}{% if paid %}!{% endif %}"
  function: { kind: module, path: types.mjs }`,
  );
  await assay("run --output out");

  expect(provider.requests).toMatchObject([
    { prompt: "3.10 is 6.2", body: { model: "4.10", temperature: 0.7 } },
  ]);
  expect(lines().map(({ output }) => output)).toContain("number boolean");
});
