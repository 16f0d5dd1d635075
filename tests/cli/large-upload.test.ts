import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { range } from "../support/files";
import { givenSuite } from "../support/suite";
import { useServed } from "../support/use-served";

const served = useServed();

test("a conversation whose raw requests are too large to upload goes without them, and costs no other case", async () => {
  // Each request holds the turn and a text that does not compress, in one string, and at another offset.
  const noise = randomBytes(700_000).toString("base64");
  const { assay } = await givenSuite({
    records: [
      { id: "long", turns: range(30).map((n) => "x".repeat(n + 1)), noise, expected: "0" },
      { id: "short", turns: ["one"], noise: "", expected: "0" },
    ],
    agents: { bot: { kind: "http", connection: "app", body: { text: "{{turn}} {{noise}}" } } },
    answer: () => "0",
  });
  await assay("run --output out");

  const upload = await assay("upload out --json", served.env);
  expect(upload).toMatchObject({ code: 0, stderr: "" });
  const [{ id }] = JSON.parse(upload.stdout).experiments;
  expect(await served.api("GET", `/evaluation/experiments/${id}`)).toMatchObject({
    overallStatus: "finished",
    caseCount: 2,
  });

  const attempts = await served.api("GET", `/evaluation/experiments/${id}/items`);
  const traces = await Promise.all(
    attempts.map(async (row) => (await served.api("GET", `/evaluation/items/${row.id}`)).trace),
  );
  expect(traces.map(({ spans }) => spans[0].notes?.[0].code)).toEqual(["shortened", undefined]);
});

test("a run in several parts makes one version of its dataset, and its contexts come back whole", async () => {
  const found = (prompt) => [{ id: prompt, text: "“Long” é\n".repeat(100_000) }, "A text"];
  const { assay } = await givenSuite({
    name: "In parts",
    records: range(20).map((n) => ({ id: `c${n}`, question: `q${n}`, expected: "0" })),
    agents: { bot: { kind: "http", connection: "app", output: "text", context: "found" } },
    answer: ({ body }) => ({ body: { text: "0", found: found(body.question) } }),
  });
  await assay("run --output out");
  const [{ id }] = JSON.parse((await assay("upload out --json", served.env)).stdout).experiments;

  const { experiment, items } = await served.api("GET", `/evaluation/experiments/${id}/export`);
  expect(experiment.datasetVersion).toBe(1);
  expect(items.map(({ context }) => context)).toEqual(range(20).map((n) => found(`q${n}`)));
});
