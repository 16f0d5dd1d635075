import { expect, test } from "vitest";
import { jsonLines } from "../support/files";
import { startServed } from "../support/served";
import { givenFolder } from "../support/suite";
import { referenceJson, referencePath, referenceRecords } from "./data";

test("a suite over GSM8K prints the console's figures, and so does its upload", async () => {
  const recorded = (system) => ({
    kind: "recorded",
    file: referencePath(`data/gsm8k/outputs-${system}.jsonl`),
  });
  const { assay, result } = givenFolder({
    "assay.yaml": {
      name: "gsm8k",
      cases: referencePath("data/gsm8k/cases.jsonl"),
      agents: { before: recorded("175b-finetuning"), after: recorded("6b-verification") },
      evaluators: [
        {
          name: "correct",
          kind: "assertion",
          check: "number",
          extract: referenceJson("data/gsm8k/expected.json").answer_regex,
        },
      ],
    },
  });
  const verdict = "is better: +4.3 points (1.5 to 7.1) on 1,319 cases";
  const { code, stdout } = await assay("run --output out");
  expect(code).toBe(0);
  for (const figure of ["34.7%", "458 of 1,319", "39.0%", "515 of 1,319", `after ${verdict}`])
    expect(stdout).toContain(figure);

  await assay("run --stop-early --output early");
  expect(result("early").comparisons).toMatchObject([{ verdict: "better" }]);

  const served = await startServed();
  try {
    const [before, after] = JSON.parse(
      (await assay("upload out --json", { ASSAY_URL: served.url, ASSAY_TOKEN: served.token })).stdout,
    ).experiments;
    const { summary } = await served.api(
      "GET",
      `/evaluation/experiments/${after.id}/compare?baseline=${before.id}`,
    );
    expect(summary).toMatchObject({
      improved: 209,
      regressed: 152,
      headline: { sentence: `after (gsm8k) ${verdict}` },
    });
  } finally {
    await served.stop();
  }
});

test("a suite over τ-bench gives the published pass^k, and finds the expected tools", async () => {
  const file = (name) => referencePath(`data/tau-bench-airline/${name}.jsonl`);
  const { assay, result } = givenFolder({
    "assay.yaml": {
      name: "airline",
      cases: { file: file("cases"), columns: { expected: "expected_actions" } },
      agents: { bot: { kind: "recorded", file: file("outputs"), scores: { reward: "boolean" } } },
      evaluators: [
        { name: "tools", kind: "assertion", check: "toolCalled", value: '{{expected | map: "name"}}' },
      ],
    },
  });
  await assay("run --output out");

  const expected = referenceJson("data/tau-bench-airline/expected.json");
  const [tools, reward] = result().experiments[0].scores;
  const closeTo = (figures) => Object.values(figures).map((figure) => expect.closeTo(figure, 8));
  expect(reward).toMatchObject({
    passAllK: closeTo(expected.pass_hat_k),
    passAtK: closeTo(expected.pass_at_k),
    interval: closeTo(expected.per_task_means.t95),
  });
  const skipped = expected.of_which_no_tool_expected;
  expect([tools.skipped, Math.round(tools.mean * tools.graded)]).toEqual([
    skipped,
    expected.called_every_expected_tool - skipped,
  ]);
});

test("a suite over PandaLM gives its judge's agreement with the annotators' majority", async () => {
  const labels = referenceRecords("data/pandalm/labels.jsonl");
  const cases = referenceRecords("data/pandalm/cases.jsonl").map((item) => {
    const choices = labels.filter(({ id }) => id === item.id).map(({ choice }) => choice);
    return { ...item, expected: choices.sort()[1] };
  });
  const verdicts = referenceRecords("data/pandalm/judge-gpt-3.5.jsonl");
  const { assay, result } = givenFolder({
    "cases.jsonl": jsonLines(cases),
    "verdicts.jsonl": jsonLines(verdicts.flatMap(({ id, choice }) => (choice ? { id, output: choice } : []))),
    "assay.yaml": {
      name: "pandalm",
      cases: "cases.jsonl",
      agents: { judge: { kind: "recorded", file: "verdicts.jsonl" } },
      evaluators: [{ name: "agrees", kind: "assertion", check: "equals" }],
    },
  });
  await assay("run --output out");

  const { agreement, total, unparseable } = referenceJson("data/pandalm/expected.json").judge;
  expect(result().experiments[0].scores).toMatchObject([
    { mean: expect.closeTo(agreement, 8), graded: total, missing: unparseable },
  ]);
});

test("a suite over TREC gives trec_eval's four figures", async () => {
  const expected = referenceJson("data/trec/expected.json");
  const evaluators = Object.keys(expected).map((name) => {
    const [metric, k] = name.split("@");
    return { name, kind: "retrieval", metric, k: k && Number(k) };
  });
  const { assay, result } = givenFolder({
    "assay.yaml": {
      ...{ name: "trec", cases: referencePath("data/trec/cases.jsonl"), evaluators },
      agents: { run: { kind: "recorded", file: referencePath("data/trec/outputs.jsonl") } },
    },
  });
  await assay("run --output out");
  const figures = result().experiments[0].scores.map(({ name, mean }) => [name, Number(mean.toFixed(4))]);
  expect(Object.fromEntries(figures)).toEqual(expected);
});
