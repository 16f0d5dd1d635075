import { expect, test } from "vitest";
import { exportResults } from "@/lib/services/results/export-results";
import { downloaded, recordsIn } from "../support/files";
import { givenAdmin, givenDataset, givenEvaluator, givenRecorded, EQUALS, launch } from "../support/given";

/** Case 10 lacks its first repetition, and only case 9 has a stars score. */
const OUTPUTS = [
  { id: "10", repetition: 2, output: "=yes" },
  { id: "9", repetition: 1, output: "=yes", stars: 0 },
  { id: "9", repetition: 2, output: "" },
  { id: "b", repetition: 1, output: "no" },
  { id: "b", repetition: 2, output: "no" },
];

async function givenResults() {
  const admin = await givenAdmin();
  const { experimentId, settled } = (
    await launch(admin, {
      datasetId: await givenDataset(
        admin,
        ["b", "10", "9"].map((id) => ({ id, question: `é ${id}`, expected: "=yes" })),
      ),
      snapshotIds: [await givenRecorded(admin, OUTPUTS, { scores: { stars: "decimal" } })],
      evaluatorIds: [await givenEvaluator(admin, EQUALS, "Exact")],
      repetitions: 2,
    })
  )[0];
  await settled();
  return async (layout, format) => downloaded(await exportResults(admin, { experimentId, layout, format }));
}

const jsonOf = ({ bytes }) => JSON.parse(new TextDecoder().decode(bytes)).score;

test("grouped results are in step, in numeric order, and a failed repetition keeps its place", async () => {
  const exported = await givenResults();
  const { traces, summary_scores } = jsonOf(await exported("grouped", "json"));

  expect(traces).toMatchObject([
    { question_id: "9", question: "é 9", ground_truth_answer: "=yes", llm_answers: ["=yes", ""] },
    { question_id: "10", llm_answers: [null, "=yes"] },
    { question_id: "b", llm_answers: ["no", "no"] },
  ]);
  expect(traces.map(({ scores }) => scores.map((list) => list.map(({ value }) => value)))).toEqual([
    [
      [true, 0],
      [false, null],
    ],
    [
      [null, null],
      [true, null],
    ],
    [
      [false, null],
      [false, null],
    ],
  ]);
  expect(traces[1].scores[0][0]).toEqual({
    name: "Exact",
    value: null,
    data_type: "BOOLEAN",
    comment: expect.stringContaining("No output"),
  });
  expect(summary_scores).toMatchObject([
    { name: "Exact", avg: 0.5, std: 0.5, total_pairs: 5, missing: 1 },
    { name: "stars", avg: 0, std: null, total_pairs: 1 },
  ]);

  const rows = jsonOf(await exported("row", "json")).traces;
  expect(rows.map(({ trace_id }) => trace_id)).toEqual(traces.flatMap(({ trace_ids }) => trace_ids));
  expect(new Set(rows.map(({ trace_id }) => trace_id)).size).toBe(6);
});

test.each(["csv", "xlsx"])("a %s sheet has columns for each repetition and every series", async (format) => {
  const exported = await givenResults();
  const [nine, ten] = await recordsIn(await exported("grouped", format));
  expect(nine).toMatchObject({
    question: "é 9",
    "llm_answer 1": "=yes",
    "stars score 1": "0",
    "stars score 2": "",
    "Exact score 2": expect.stringMatching(/^false$/i),
  });
  expect(ten).toMatchObject({
    "llm_answer 1": "",
    "status 1": "failed",
    "llm_answer 2": "=yes",
    "trace_id 1": expect.stringMatching(/./),
  });
  expect(
    (await recordsIn(await exported("row", format))).map((row) => `${row.question_id}/${row.repetition}`),
  ).toEqual(["9/1", "9/2", "10/1", "10/2", "b/1", "b/2"]);
});
