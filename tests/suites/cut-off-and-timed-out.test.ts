import { expect, test } from "vitest";
import { never } from "../support/provider";
import { givenSuite } from "../support/suite";

test("a run counts the answers that were cut off, in the terminal and in its files", async () => {
  const answer = ({ prompt }) => ({ text: prompt, finish: prompt === "q0" ? "length" : "stop" });
  const { assay, result, lines, read } = await givenSuite({ answer });

  expect((await assay("run --output out --markdown summary.md")).stdout).toContain(
    "4 of 4, 1 cut off by the token limit",
  );
  expect(read("summary.md")).toContain("1 cut off by the token limit");
  expect(result().experiments).toMatchObject([{ truncated: 1 }]);
  expect(lines().filter(({ truncated }) => truncated)).toMatchObject([{ caseId: "c0" }]);
});

test("a run's latency includes its time-outs", async () => {
  const { assay, result, suite, write } = await givenSuite({
    answer: ({ prompt }) => (prompt < "q2" ? never() : prompt),
  });
  suite.connections.local.timeoutSeconds = 2;
  write("assay.yaml", suite);
  await assay("run --output out");

  const [{ latencyMs, timedOut }] = result().experiments;
  expect(latencyMs.p95).toBeGreaterThan(1900);
  expect(timedOut).toBe(2);
});
