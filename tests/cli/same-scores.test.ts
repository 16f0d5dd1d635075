import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines } from "../support/files";
import { attempts, CHECKS, configsOf, SPEC, valuesOf } from "../support/random-checks";
import { givenFolder } from "../support/suite";
import { useServed } from "../support/use-served";

const CASE_COUNT = 15;

/** Does what the case's input says that it did. */
const AGENT = `
import { readFileSync, writeFileSync } from "node:fs";
const { output, toolCalls, workspace, tokens, cost } = JSON.parse(readFileSync(0, "utf8"));
for (const [name, text] of Object.entries(workspace.changes)) writeFileSync(name, text);
for (const call of toolCalls) console.log(JSON.stringify({ type: "tool", ...call }));
console.log(JSON.stringify({ type: "result", output, inputTokens: tokens, outputTokens: 0, costUsd: cost }));
`;

const draw = (arbitrary, numRuns, seed) => fc.sample(arbitrary, { seed, numRuns, unbiased: true });

/** A suite takes 20 evaluators, and adds that of the validation itself. */
const GROUPS = [0, 1, 2].map((group) => [
  Object.keys(CHECKS)
    .filter((check) => check !== "validates")
    .filter((_, n) => n % 3 === group),
]);

const server = useServed();

test.each(GROUPS)("the server gives the score and the reason that a suite does, for %j", async (checks) => {
  const values = fc.record(Object.fromEntries(checks.map((check) => [check, valuesOf(check)])));
  const cases = draw(fc.tuple(attempts, values), CASE_COUNT, 15).map(([attempt, metadata], n) => ({
    ...{ id: `c${n}`, input: { attempt }, metadata },
    ...SPEC,
    checks: checks.includes("caseChecks") ? SPEC.checks : undefined,
  }));
  const evaluators = checks.flatMap((check, seed) =>
    draw(configsOf(check), 2, seed).map((config, n) => ({
      ...{ name: `${check} ${n}`, kind: "assertion", ...config, not: n === 1 },
      value: CHECKS[check][1] && `{{metadata.${check}}}`,
    })),
  );
  const { assay, lines } = givenFolder({
    "agent.mjs": AGENT,
    "cases.jsonl": jsonLines(cases),
    "assay.yaml": {
      ...{ name: checks[0], cases: "cases.jsonl", evaluators },
      agents: {
        bot: { kind: "command", command: ["node", "./agent.mjs"], stdin: "{{attempt}}", trace: "assay" },
      },
      validation: { command: ["test", "-e", "a.txt"] },
    },
  });
  const { url, token, api, stopped } = server;

  expect(await assay("run --backend-validation preview --output out")).toMatchObject({ code: 1, stderr: "" });
  const uploaded = await assay("upload out --json", { ASSAY_URL: url, ASSAY_TOKEN: token });
  const [{ id }] = JSON.parse(uploaded.stdout).experiments;
  const path = `/evaluation/experiments/${id}`;
  const passes = await api("GET", `${path}/passes`);
  for (const { evaluatorId } of passes) await api("POST", `${path}/passes`, { evaluatorId });
  await stopped(id);

  const byCase = (rows, from) =>
    Object.fromEntries(
      rows.map(({ caseId, scores }) => [
        caseId,
        scores.slice(from).map(({ status, value, comment }) => ({ status, value, comment })),
      ]),
    );
  const inSuite = byCase(lines(), 0);
  expect(byCase(await api("GET", `${path}/items`), passes.length)).toEqual(inSuite);
  const all = Object.values(inSuite).flat();
  expect(all).toHaveLength(CASE_COUNT * (evaluators.length + 1));
  expect(new Set(all.map(({ value }) => value))).toEqual(new Set([0, 1]));
});
