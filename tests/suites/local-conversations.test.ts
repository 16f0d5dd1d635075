import { expect, test } from "vitest";
import { givenFolder } from "../support/suite";

const ANY = [{ name: "any", kind: "assertion", check: "regex", value: "." }];

const givenAgent = (agent, cases, files) =>
  givenFolder({ "assay.yaml": { name: "talk", cases, agents: { bot: agent }, evaluators: ANY }, ...files });

test("a module is called for each turn with what was said so far, and never sees a later one", async () => {
  const { assay, lines } = givenAgent(
    { kind: "module", path: "agent.mjs" },
    [{ id: "a", shop: "Oslo", turns: ["One", "Two"] }],
    {
      "agent.mjs": `const calls = [];
        export default (input) => (calls.push(input), calls.length === 1 ? "First" : JSON.stringify(calls));`,
    },
  );
  await assay("run --output out");

  const [first, second] = JSON.parse(lines()[0].output);
  const opening = { role: "user", content: "One" };
  expect(first).toEqual({
    shop: "Oslo",
    turn: "One",
    messages: [opening],
    conversationId: expect.any(String),
  });
  expect(second).toEqual({
    ...first,
    turn: "Two",
    messages: [opening, { role: "assistant", content: "First" }, { role: "user", content: "Two" }],
  });
});

test("a module's failed turn ends the conversation", async () => {
  const { assay, lines } = givenAgent({ kind: "module", path: "agent.mjs" }, [{ turns: ["One", "Two"] }], {
    "agent.mjs": "export default ({ turn }) => { throw new Error(`No to ${turn}`); };",
  });
  await assay("run --output out");
  expect(lines()).toMatchObject([{ status: "failed", error: expect.stringContaining("No to One") }]);
});

test("a command runs for each turn in one workspace, and its tokens are added up", async () => {
  const script = `const fs = require("fs");
    fs.appendFileSync("said.txt", process.argv[2]);
    const output = fs.readFileSync("said.txt", "utf8") + JSON.parse(fs.readFileSync(0, "utf8")).length;
    console.log(JSON.stringify({ type: "result", output, inputTokens: 10, outputTokens: 1, costUsd: 0.25 }));`;
  const { assay, lines, read } = givenAgent(
    { kind: "command", command: ["node", "./agent.cjs", "{{turn}}"], stdin: "{{messages}}", trace: "assay" },
    [{ id: "a", turns: ["One", "Two"] }],
    { "agent.cjs": script },
  );
  await assay("run --output out");
  expect(lines()).toMatchObject([{ output: "OneTwo3", inputTokens: 20, outputTokens: 2, costUsd: 0.5 }]);
  expect(read("out/artifacts/bot/a/1/files/said.txt")).toBe("OneTwo");
});

test("one command serves cases with and without turns", async () => {
  const stdin = "{% if turn %}{{turn}}{% else %}{{prompt}}{% endif %}";
  const { assay, lines } = givenAgent({ kind: "command", command: ["cat"], stdin }, [
    { id: "a", turns: ["One", "Two"] },
    { id: "b", prompt: "Alone" },
  ]);
  await assay("run --output out");
  expect(Object.fromEntries(lines().map(({ caseId, output }) => [caseId, output]))).toEqual({
    a: "Two",
    b: "Alone",
  });
});

test.each([
  [{ command: ["cat"], stdin: "{{prompt}}" }, ["One", "Two"], "{{turn}} or {{messages}}"],
  [
    { command: ["cat"], stdin: "{{turn}}" },
    [{ role: "system", content: "Be brief." }, "One"],
    "{{messages}}",
  ],
  [{ command: ["bin/claude", "-p"], stdin: "{{turn}}" }, ["One", "Two"], "--continue"],
  [{ command: ["bin/codex", "exec", "{{turn}}"] }, ["One", "Two"], "resume --last"],
  [{ kind: "module", path: "agent.mjs" }, ["One", { role: "tool" }], "turns"],
])("%j is refused a conversation that it would not hear whole", async (agent, turns, advice) => {
  const { assay } = givenAgent({ kind: "command", ...agent }, [{ prompt: "Go", turns }], {
    "agent.mjs": "export default () => 'Yes';",
  });
  expect(await assay("run")).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
});
