import { expect, test } from "vitest";
import { givenSuite } from "../support/suite";

test("a reply that is nested too deeply to write fails alone, and the run goes on", async () => {
  const nested = "[".repeat(4000) + "]".repeat(4000);
  const { assay, lines } = await givenSuite({
    count: 3,
    agents: { bot: { kind: "http", connection: "app", output: "text" } },
    answer: ({ body: { question } }) => ({
      headers: { "content-type": "application/json" },
      body: `{"text":${question === "q1" ? nested : JSON.stringify(question)}}`,
    }),
  });
  await assay("run --output out");

  expect(Object.fromEntries(lines().map(({ caseId, errorCode }) => [caseId, errorCode]))).toEqual({
    c0: null,
    c1: "not_stored",
    c2: null,
  });
});
