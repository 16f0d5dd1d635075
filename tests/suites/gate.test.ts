import { expect, test } from "vitest";
import { echoCases, jsonLines } from "../support/files";
import { commitAll } from "../support/repository";
import { givenSuite } from "../support/suite";

const APP = { kind: "http", connection: "app", path: "/answer", output: "reply" };

const answer = ({ path, body, prompt }) => (path === "/answer" ? { body: { reply: body.question } } : prompt);

test("a gate setting that cannot apply is refused before any call", async () => {
  const { assay, write, suite, provider } = await givenSuite();
  suite.agents.file = { kind: "recorded", file: "outputs.jsonl", scores: { close: "decimal" } };
  write("outputs.jsonl", jsonLines([{ id: "c0", output: "q0", close: 0.5 }]));

  for (const [gate, message] of [
    [{ right: "ignroe" }, /gate\.right: .*Did you mean “ignore”/],
    [{ right: true }, /gate\.right: .*ignore/],
    [{ right: { minCoverag: 1 } }, /Did you mean “minCoverage”/],
    [{ right: { minCoverage: 50 } }, /gate\.right\.minCoverage: /],
    [{ rihgt: "ignore" }, /Did you mean “right”/],
    [{ right: { ignore: true, maxDrop: 0.1 } }, /gate\.right\.maxDrop: right is ignored/],
    [{ close: { minPassRate: 0.9 } }, /gate\.close\.minPassRate: close has no pass mark/],
    [{ right: { maxDrop: 3 } }, /gate\.right\.maxDrop: Give a share below 1/],
  ]) {
    write("assay.yaml", { ...suite, gate });
    expect(await assay("run")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
  expect(provider.requests).toHaveLength(0);
});

test("cases that were picked pair with a whole baseline, and cases that were deleted do not", async () => {
  const { assay, write } = await givenSuite({ count: 10 });
  await assay("run --output base");
  expect((await assay("run c1 c2 --baseline base")).code).toBe(0);

  write("cases.jsonl", jsonLines(echoCases(8)));
  expect(await assay("run --baseline base")).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/Only 8 of 10 cases pair .* Run the baseline on today's cases/),
  });
});

test("compare has no evidence on an app that both sides would call alike", async () => {
  const bot = { kind: "model", model: "small", prompt: "{{question}}" };
  const { assay, write, read, suite, provider, cwd, result } = await givenSuite({
    answer,
    agents: { app: { ...APP, version: "1" }, bot },
  });
  commitAll(cwd);
  expect(await assay("compare --base HEAD --markdown report.md")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("--baseline"),
  });
  expect(read("report.md")).toMatch(/^## The evidence cannot decide/);

  write("assay.yaml", { ...suite, agents: { app: { ...APP, version: "2" }, bot } });
  expect((await assay("compare --base HEAD")).code, "nor with a new version alone").toBe(3);
  expect(provider.requests).toHaveLength(0);

  write("assay.yaml", { ...suite, agents: { ...suite.agents, bot: { ...bot, system: "Be brief." } } });
  expect((await assay("compare --base HEAD --output out")).code, "nor beside another agent").toBe(3);
  expect(result().gate.checks.map(({ code }) => code)).toEqual(["not_worse", "no_evidence"]);
  expect((await assay("compare --base HEAD --agent bot")).code).toBe(0);
});
