import { expect, test } from "vitest";
import { givenStoredSuite, passagesFor } from "../support/stored-suite";

const factsOf = (lines) =>
  lines
    .map(({ caseId, status, context, scores }) => [caseId, status, context, scores.map(({ value }) => value)])
    .toSorted(([a], [b]) => a.localeCompare(b));

test("a stored folder's outputs and gradings are reused with their contexts", async () => {
  const { assay, result, lines, provider } = await givenStoredSuite();
  await assay("run --reuse old --output out");

  expect(provider.requests.map(({ body }) => body)).toEqual([{ question: "q5" }]);
  expect(factsOf(lines())).toEqual(factsOf(lines("old/attempts.jsonl")));
  expect(factsOf(lines())[0]).toEqual(["c0", "succeeded", passagesFor("q0"), [1, 1]]);
  expect(result().experiments[0].attempts.reused).toBe(5);
});

test("a stored run that ended before its judge was asked goes on, and the judge sees each context", async () => {
  const { assay, lines, write, provider } = await givenStoredSuite();
  const whole = factsOf(lines("old/attempts.jsonl"));
  const unjudged = lines("old/journal.jsonl").filter(({ is }) => ["sent", "answered"].includes(is));
  write("old/journal.jsonl", unjudged.map((line) => `${JSON.stringify(line)}\n`).join(""));
  await assay("run --resume --output old");

  expect(provider.requests.map(({ body }) => body.model)).toEqual(Array(5).fill("judge"));
  expect(factsOf(lines("old/attempts.jsonl"))).toEqual(whole);
});
