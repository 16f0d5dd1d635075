import { expect, test } from "vitest";
import { givenReleasedSuite } from "../support/released";

const verdictsOf = ({ comparisons }) =>
  Object.fromEntries(comparisons.map(({ score, difference }) => [score, difference]));

test("a baseline that earlier rules passed is graded again, so the same answers make no difference", async () => {
  const { assay, result, read, provider } = await givenReleasedSuite("plain");
  const stored = () => ["run.json", "journal.jsonl", "result.json"].map((file) => read(`old/${file}`));
  const before = stored();

  const { code, stderr } = await assay("run --baseline old --output out");
  expect([code, stderr]).toEqual([0, expect.stringContaining("graded again")]);
  expect([result("old"), result()].map(({ experiments }) => experiments[0].scores[0].mean)).toEqual([1, 0]);
  expect(verdictsOf(result())).toEqual({ city: 0, short: 0, kind: 0 });
  expect(stored()).toEqual(before);
  expect(provider.requests).toHaveLength(16);

  expect((await assay("run --baseline out --output next")).stderr).not.toContain("graded again");
});

test("a judge that did not see the tools' results is not compared with one that does", async () => {
  const { assay, result } = await givenReleasedSuite("tools");
  expect((await assay("run --baseline old --output out")).code).toBe(3);
  expect(verdictsOf(result())).toEqual({ city: 0, short: 0 });
  expect(result().gate.checks.filter(({ outcome }) => outcome !== "holds")).toMatchObject([
    { code: "earlier_rules", score: "kind" },
  ]);
});

test("a run that was begun under earlier rules goes on under today's alone", async () => {
  const { assay, result, read, write, provider } = await givenReleasedSuite("plain");
  const lines = read("old/journal.jsonl").trimEnd().split("\n").map(JSON.parse);
  const early = lines.filter(({ slot }) => slot < 5);
  write("old/journal.jsonl", early.map((line) => `${JSON.stringify(line)}\n`).join(""));

  expect((await assay("run --resume --output old")).code).toBe(1);
  expect(result("old").experiments[0].scores[0]).toMatchObject({ mean: 0, graded: 8 });
  expect(provider.requests).toHaveLength(6);
});

test("a run whose judge's scores would be mixed is not resumed", async () => {
  const { assay, provider } = await givenReleasedSuite("tools");
  expect(await assay("run --resume --output old")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("earlier rules"),
  });
  expect(provider.requests).toHaveLength(0);
});
