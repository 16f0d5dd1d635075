import { cpSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startProvider } from "../support/provider";
import { unpackReleased } from "../support/released-installation";
import { givenFolder } from "../support/suite";

let released;
beforeAll(() => (released = unpackReleased()).remove);

/** A suite of release 0.1.0 with its result folders, whose provider has moved to a new port. */
async function givenSuiteOf(name, folder) {
  const provider = await startProvider();
  onTestFinished(provider.close);
  const given = givenFolder();
  cpSync(released.suiteDir(name), given.cwd, { recursive: true });
  for (const file of ["assay.yaml", `${folder}/run.json`])
    given.write(file, given.read(file).replaceAll(released.providerUrl, provider.url));
  return { ...given, provider };
}

const valuesOf = ({ scores }) => scores.map(({ value }) => value);

test("a coding agent's results of release 0.1.0 are a baseline on every score", async () => {
  const { assay, result } = await givenSuiteOf("coding", "finished");
  const { stderr } = await assay(
    "run --agent claude --backend-validation preview --baseline finished --output out",
  );

  expect(stderr).toContain("graded again");
  expect(result().comparisons.map(({ score, improved, regressed }) => [score, improved, regressed])).toEqual(
    ["deployed", "notes", "checks", "validation"].map((score) => [score, 0, 0]),
  );
});

test("a run that was killed under release 0.1.0 goes on, and pays for nothing twice", async () => {
  const { assay, lines, read, provider } = await givenSuiteOf("orders", "unfinished");
  const journal = read("unfinished/journal.jsonl");
  await assay("run --resume --output unfinished");

  expect(provider.requests.map(({ prompt }) => prompt)).toEqual(["Hello.", "Refund order 7."]);
  expect(read("unfinished/journal.jsonl").startsWith(journal)).toBe(true);
  const attempts = Object.fromEntries(lines("unfinished/attempts.jsonl").map((line) => [line.caseId, line]));
  expect(attempts.endless.status).toBe("indeterminate");
  expect(["found", "blocked", "errors", "none", "last"].map((id) => valuesOf(attempts[id]))).toEqual([
    [1, 1],
    [1, 0],
    [1, 1],
    [0, 0],
    [0, 0],
  ]);
});
