import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { jsonLines } from "../support/files";
import { givenFolder } from "../support/suite";
import { workbookOf } from "../support/workbook";

/** A suite whose agent answers with all that it was given. */
const suiteOf = (cases, files) =>
  givenFolder({
    "echo.mjs": "export default ({ conversationId, ...input }) => input;",
    "assay.yaml": {
      name: "files",
      cases,
      agents: { echo: { kind: "module", path: "echo.mjs" } },
      evaluators: [{ name: "json", kind: "assertion", check: "json" }],
    },
    ...files,
  });

async function run({ assay, lines }) {
  const { code, stderr } = await assay("run --output out");
  expect(code, stderr).toBe(0);
  return { stderr, seen: lines().map(({ output }) => output) };
}

const NO_HEADER = { "a.csv": "Where is Oslo?,Norway\nWhere is Lima?,Peru" };

test("a file with no header is refused, and runs whole once the suite says so", async () => {
  expect(await suiteOf("a.csv", NO_HEADER).assay("run")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("columns: {header: false}"),
  });

  const { seen } = await run(
    suiteOf({ file: "a.csv", columns: { header: false, expected: "column2" } }, NO_HEADER),
  );
  expect(seen).toEqual([{ column1: "Where is Oslo?" }, { column1: "Where is Lima?" }]);
});

test("a suite names the sheet and the header's row", async () => {
  const folder = suiteOf({ file: "a.xlsx", columns: { sheet: 2025, header: 2 } });
  const { bytes } = workbookOf({
    2024: [["question"], ["old"]],
    2025: [
      ["By", "Ada"],
      ["q", "a"],
      ["1", "2"],
    ],
  });
  writeFileSync(path.join(folder.cwd, "a.xlsx"), bytes);
  expect((await run(folder)).seen).toEqual([{ q: "1", a: "2" }]);
});

test("a run tells of a repeated row and of a total", async () => {
  const { stderr, seen } = await run(
    suiteOf("a.csv", { "a.csv": "question,price\nTea?,2\nTea?,2\nTotal,4" }),
  );
  expect(seen).toHaveLength(3);
  expect(stderr).toMatch(
    /a\.csv: “Total 4” on line 4 looks like a total[^]*line 3 repeats the one on line 2/,
  );
});

const ASKED = { role: "user", content: "Where is Lima?" };

const CHAT = { messages: [ASKED, { role: "assistant", content: "Peru" }], gold: "12 g" };

test.each([
  ["a file", "a.jsonl"],
  ["the suite itself", [CHAT]],
])("a conversation in %s is played without its answer", async (_, cases) => {
  const { seen } = await run(suiteOf(cases, { "a.jsonl": jsonLines([CHAT]) }));
  expect(seen).toEqual([{ turn: "Where is Lima?", messages: [ASKED] }]);
});

test("columns that the suite calls inputs reach the agent as they are", async () => {
  const cases = { file: "a.jsonl", columns: { input: ["messages", "gold"] } };
  expect((await run(suiteOf(cases, { "a.jsonl": jsonLines([CHAT]) }))).seen).toEqual([CHAT]);
});

test("a recorded output is graded as it was typed", async () => {
  const { assay, lines } = givenFolder({
    "outputs.yaml": "- { id: 1.10, output: 3.10 }\n- { id: b, output: True }",
    "assay.yaml": `name: typed
cases: [{ id: 1.10, q: a, expected: "3.10" }, { id: b, q: b, expected: "True" }]
agents: { old: { kind: recorded, file: outputs.yaml } }
evaluators: [{ name: right, kind: assertion, check: contains }]`,
  });
  await assay("run --output out");
  expect(lines().map(({ scores }) => scores[0].value)).toEqual([1, 1]);
});
