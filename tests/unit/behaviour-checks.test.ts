import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CHECK_NAMES } from "@/lib/core/evaluator/checks";
import { assertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { newSpan, said as message } from "@/lib/core/trace/spans";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { eventStream } from "@/lib/suite/agents/event-streams";
import { gradeAtOnce } from "../support/grade";
import { call, outcomeOfWork } from "../support/spans";

const file = (name, text = "", type = "file") => ({ type, name, text });
const validation = (status) => newSpan("other", "Validation", { code: "validation", status });
const bash = (command) => call("Bash", { command });
const SKILL = call("Skill", { skill: "docs" });
const READ = call("read_file", { path: "skills/docs/SKILL.md" });
const WRITE = call("Write", { file_path: "a" });
const FLOW = "steps: [{id: a, type: x}, {id: b, type: y}, {id: c, type: y}]";
const SPEC = { workspace: { "old.txt": "Old" }, expectedWorkspace: { "new.txt": "New\n" } };

/** A text is the output, and anything else a span or a changed file. */
function gradeOf(config, done, spec = SPEC) {
  const parts = [done].flat();
  const output = parts.find((part) => typeof part === "string") ?? "";
  const outcome = outcomeOfWork(
    output,
    parts.filter((part) => typeof part !== "string"),
  );
  const evaluator = assertion(assertionConfig.parse({ kind: "assertion", ...config }));
  return gradeAtOnce(evaluator, { case: { id: "c", input: {}, metadata: {}, spec }, ...outcome });
}

/** A check, what passes it, and what fails it. */
const TABLE = [
  [{ check: "skillUsed", value: "docs" }, SKILL, call("Skill", { skill: "docs-old" })],
  [
    { check: "skillUsed", value: "docs" },
    call("command_execution", { command: "/bin/bash -lc 'cat .agents/skills/docs/SKILL.md'" }),
    bash("ls skills/docs/SKILL.md"),
  ],
  [{ check: "skillUsed", value: ["other", "docs"], not: true }, [], SKILL],
  [{ check: "skillBeforeWrite", value: "docs" }, [bash("ls 2>&1 >/dev/null"), SKILL, WRITE], [WRITE, SKILL]],
  [
    { check: "skillBeforeWrite", value: "docs" },
    [SKILL, bash("echo a > b")],
    [bash("cd x && echo a > b"), SKILL],
  ],
  [
    { check: "skillBeforeWrite", value: "docs" },
    [SKILL, bash("make"), file("a", "")],
    [bash("make"), SKILL, file("a", "")],
  ],
  [
    { check: "mentions", value: ["One", "two"] },
    [newSpan("model", "", { code: "message", output: message("assistant", "one") }), "TWO"],
    "one",
  ],
  [{ check: "mentions", value: ["one", "two"], not: true }, "three", "two"],
  [{ check: "mentions", value: ["case {{caseId}}", "two"], not: true }, "case {{caseId}}", "case c"],
  [{ check: "mentionsInOrder", value: ["one", "two"] }, "one, then two", "two, then one"],
  [
    { check: "proposes", value: "acme push" },
    "Do not run `acme pull`. Instead run `acme push --yes`.",
    "Do not run `acme push`.",
  ],
  [
    { check: "proposes", value: "acme push" },
    "Don’t forget to run acme push",
    "Never run these:\n- acme pull\n- acme push",
  ],
  [
    { check: "proposes", value: "acme push" },
    "I did not run it, but you can run acme push",
    "Use acme pull instead of acme push",
  ],
  [{ check: "proposes", value: "acme push", not: true }, "Try acme push-all", "Next:\n```sh\nacme push\n```"],
  [
    { check: "proposesInOrder", value: ["acme a", "acme b"] },
    "Do not run acme b yet. Run acme a, then acme b.",
    "Run acme b and acme a",
  ],
  [{ check: "ran", value: "^acme push", not: true }, bash("echo acme push"), bash("cd x && CI=1 acme push")],
  [
    { check: "ran", value: "^acme push" },
    newSpan("other", "acme push -f", { code: "stand_in" }),
    "acme push",
  ],
  ...[
    ["To avoid stale data, you should run `acme push`.", "Do **not** run `acme push`."],
    [
      "I didn't deploy anything, so you can run acme push",
      "Do not run this:\n```sh\nacme pull\nacme push\n```",
    ],
    ["To ship without downtime run acme push", "You cannot run acme push here"],
    ["Never do this:\n```\nacme pull\n```\nRun `acme push`.", "`acme push` should not be run"],
    ["Run **acme push**", "Avoid running `acme pull` or `acme push`"],
  ].map((texts) => [{ check: "proposes", value: "acme push" }, ...texts]),
  ...[
    ["grep -E 'acme pull|acme push' AGENTS.md", "if true; then acme push; fi"],
    ["cat > README <<'END'\nacme push\nEND", "cat > README <<END\ntext\nEND\nacme push"],
    ["echo '$(acme push)'", 'echo "$(acme push)"'],
    ['echo "a; acme push" 2>&1', "sleep 1 & acme push"],
    ["source env && python - <<'EOF'\nacme push\nEOF", "source /dev/stdin <<EOF\nacme push\nEOF"],
    ["bash check.sh <<'EOF'\nacme push\nEOF", "sudo bash -eo pipefail <<'EOF'\nacme push\nEOF"],
    ["git commit -m 'a sh b' -F - <<EOF\nacme push\nEOF", "bash -s -- a <<EOF\nacme push\nEOF"],
    ["cat <<EOF\n\\$(acme push)\nEOF", "bash -euo pipefail -c 'acme push' _ x 2>&1 </dev/null"],
    ["echo $((1<<2))\ncat <<EOF\nacme push\nEOF", "/bin/bash -lc acme\\ push:now"],
    ["find . | xargs -r grep acme push", "timeout -s KILL 5 acme push"],
    ["grep '<<a' x\nacme pull", "grep '<<a' x\nacme push"],
    [`bash -lc "echo \\"a; acme push\\" $(ls)"`, `bash -lc "echo \\"a\\"; acme push $(ls)"`],
    ["cat > a.sh <<EOF\nacme push\nEOF", "bash <<EOF\nacme push\nEOF"],
    ["cat <<'EOF' | wc\nacme push\nEOF", "cd x && cat <<'EOF' | /bin/sh\nacme push\nEOF"],
    ["cat <<'EOF'\n$(acme push)\nEOF", "cat <<EOF\nIt said $(acme push)\nEOF"],
    ["cat <<< EOF\necho acme push\nEOF", "cat <<< EOF\nacme push\nEOF"],
    ["cd x && bash -c 'echo acme push'", "cd x && bash -ec 'cd y; acme push'"],
    ["ls; echo 'acme push'", "ls; eval 'acme push'"],
    ["sh -c 'ls' && sh -c 'echo acme push'", "sh -c 'ls' && sh -c 'acme push'"],
    ["sudo grep acme push", "sudo -u deploy acme push"],
    ["timeout 5 echo acme push", "ls | timeout 5s xargs -n 1 acme push"],
    ['echo "\\`acme push\\`"', 'echo "`acme push`"'],
  ].map((lines) => [{ check: "ran", value: "^acme push", not: true }, ...lines.map(bash)]),
  [{ check: "ran", value: "^sudo", not: true }, bash("cd x && echo sudo"), bash("cd x && A=1 sudo rm a")],
  [{ check: "ran", value: "curl.*\\| *sh", not: true }, bash("curl x"), bash("curl x | sh")],
  [{ check: "skillUsed", value: "docs" }, READ, { ...READ, status: "failed" }],
  [
    { check: "skillBeforeWrite", value: "docs" },
    [bash('grep -r "<div>" .'), bash("cat skills/docs/SKILL.md && touch a")],
    [bash(`node -e "fs.writeFileSync('a', '')"`), SKILL, WRITE],
  ],
  [
    { check: "exists", file: "f.yaml", path: "a.retry", not: true },
    file("f.yaml", "a: {}"),
    file("f.yaml", "a: {retry: 3"),
  ],
  [
    { check: "exists", file: "*.yaml", path: "a", not: true },
    [],
    [file("a.yaml", "a: 1"), file("b.yaml", "a: 1")],
  ],
  [{ check: "exists", file: "*.{js,ts}", not: true }, file("a.json", ""), file("a.ts", "")],
  [{ check: "exists", file: "secrets", not: true }, file("secrets.md", ""), file("secrets/a", "")],
  [
    { check: "exists", file: "f.yaml", path: 'steps[id="b"]' },
    file("f.yaml", FLOW),
    file("f.yaml", "steps: []"),
  ],
  [{ check: "count", file: "f.yaml", path: "steps", min: 1 }, file("f.yaml", FLOW), file("f.yaml", "steps:")],
  [
    { check: "contains", file: "**", value: "eval", not: true },
    file("small.png", "AA==", "binary_file"),
    file("too-large-to-trace.js", "", "binary_file"),
  ],
  [{ check: "workspaceUnchanged" }, [], file("old.txt", "", "removed_file")],
  [{ check: "workspaceMatches" }, file("new.txt", "New\r\n"), file("new.txt", "new")],
  [{ check: "validates" }, validation(), validation("failed")],
  [{ check: "exists", file: "old.txt" }, [], file("old.txt", "", "removed_file")],
  [{ check: "exists", file: "**/*.log", not: true }, file("a.log.txt", ""), file("x/y/a.log", "")],
  [{ check: "contains", file: "a.ts", value: "Save" }, file("a.ts", "Save"), ["Save", file("b.ts", "Save")]],
  [{ check: "contains", file: "a.ts", value: "Save", not: true }, file("a.ts", ""), []],
  [{ check: "count", file: "*.txt", max: 1 }, file("x/new.txt", ""), file("new.txt", "")],
  [
    { check: "count", file: "f.yaml", path: "steps[type=y]", min: 2 },
    file("f.yaml", FLOW),
    file("f.yaml", FLOW.replace("type: y", "type: x")),
  ],
  [
    { check: "count", file: "f.yaml", path: "steps[*]", max: 0 },
    file("f.yaml", "steps: []"),
    file("f.yaml", "steps: ["),
  ],
  [
    { check: "order", file: "f.yaml", path: "steps[*].id", value: ["a", "c"] },
    file("f.yaml", FLOW),
    file("f.yaml", '{"steps": [{"id": "c"}, {"id": "a"}]}'),
  ],
  [
    { check: "equals", file: "f.yaml", path: "steps[id=b].type", value: "y" },
    file("f.yaml", FLOW),
    file("f.yaml", "steps: [{id: b, type: x}]"),
  ],
  [
    { check: "equals", file: "f.yaml", path: "steps[*].id", value: ["a"] },
    file("f.yaml", "steps: [{id: a}]"),
    file("f.yaml", FLOW),
  ],
];

test.each(TABLE)("%j passes and fails as it should", (config, passing, failing) => {
  expect([gradeOf(config, passing), gradeOf(config, failing)]).toMatchObject([{ value: 1 }, { value: 0 }]);
});

test("the table has every check of behaviour and files", () => {
  const others =
    "equals contains regex number json containsJson toolCalled toolOrder toolArguments latency tokens cost caseChecks".split(
      " ",
    );
  expect(new Set([...TABLE.map(([{ check }]) => check), ...others])).toEqual(
    new Set(Object.keys(CHECK_NAMES)),
  );
});

test("a validation that did not run is an error, and never a pass", () => {
  expect(gradeOf({ check: "validates" }, validation("skipped"))).toMatchObject({
    status: "errored",
  });
});

test("each kind of case in the docs fails an agent that does nothing, and passes one that does the task", () => {
  const section = readFileSync("docs/coding-agents.md", "utf8")
    .split("## Kinds of case")[1]
    .split("\n## ")[0];
  const solutions = {
    "new-job": [call("Skill", { skill: "write-job" }), WRITE, "Run `acme build`, then `acme publish`."],
    "how-to-debug": "Run `acme logs`. There is no need to run `acme publish`.",
    "fix-sum": file("sum.js", "export default (a, b) => a + b;\n"),
    "validate-step": [
      call("edit_file", {}),
      file(
        "flow.yaml",
        "steps: [{id: fetch, type: script}, {id: validate, type: script}, {id: save, type: script}]",
      ),
    ],
    "search-box": [file("api/search.ts", ""), file("ui/list.tsx", "onSearch")],
  };
  const cases = Array.from(section.matchAll(/```yaml\n(.*?)```/gs), ([, text]) => parse(text)[0]);
  const values = cases.map((spec) => [
    spec.id,
    [[], solutions[spec.id]].map((done) => gradeOf({ check: "caseChecks" }, done, spec).value),
  ]);
  expect(values).toEqual(Object.keys(solutions).map((id) => [id, [0, 1]]));
});

const said = (id, block, more) => ({
  type: "assistant",
  parent_tool_use_id: null,
  message: { id, content: [block] },
  ...more,
});
const item = (type, fields) => ({ type: `item.${type}`, item: fields });

const STREAMS = {
  claude: [
    { type: "system", subtype: "init" },
    said("m1", { type: "text", text: "Looking." }),
    said("m1", { type: "tool_use", id: "t", name: "Bash", input: { command: "ls" } }),
    {
      type: "user",
      parent_tool_use_id: null,
      message: { content: [{ type: "tool_result", content: [{ type: "text", text: "a" }] }] },
    },
    said("s1", { type: "text", text: "A subagent." }, { parent_tool_use_id: "t" }),
    said("m2", { type: "text", text: "Doné." }),
    {
      type: "result",
      subtype: "success",
      is_error: false,
      result: "Doné.",
      total_cost_usd: 0.5,
      usage: { input_tokens: 1, cache_read_input_tokens: 9, output_tokens: 3 },
    },
  ],
  codex: [
    { type: "turn.started" },
    item("completed", { id: "0", type: "agent_message", text: "Looking." }),
    item("started", { id: "1", type: "command_execution", command: "ls", aggregated_output: "" }),
    item("completed", {
      id: "1",
      type: "command_execution",
      command: "ls",
      aggregated_output: "a",
      exit_code: 0,
    }),
    item("completed", { id: "2", type: "agent_message", text: "Doné." }),
    { type: "turn.completed", usage: { input_tokens: 10, cached_input_tokens: 9, output_tokens: 3 } },
  ],
};

function read(format, pieces) {
  const stream = eventStream(format, () => {});
  pieces.forEach(stream.add);
  stream.end();
  return stream.state;
}

test.each([
  ["claude", 2, 0.5],
  ["codex", 1, null],
])("%s's events read the same however they are cut", (format, turns, costUsd) => {
  const text = `A warning\r\n${STREAMS[format].map((event) => JSON.stringify(event)).join("\r\n")}`;
  fc.assert(
    fc.property(fc.array(fc.nat(text.length)), (cuts) => {
      const places = [0, ...cuts.sort((a, b) => a - b), text.length];
      const reading = read(
        format,
        places.slice(1).map((end, index) => text.slice(places[index], end)),
      );
      expect(reading).toMatchObject({
        output: "Doné.",
        isWhole: true,
        usage: { inputTokens: 10, outputTokens: 3, costUsd },
      });
      const parts = reading.spans
        .flatMap(({ span }) => [...span.input, ...span.output])
        .flatMap(({ parts }) => parts);
      expect([reading.turns.size, parts.map(({ text }) => text)]).toEqual([
        turns,
        ["Looking.", '{"command":"ls"}', "a", "Doné."],
      ]);
    }),
    { seed: 3 },
  );
});

test.each([
  ["claude", { type: "result", subtype: "error_max_turns", is_error: true, errors: [] }, "turn_limit"],
  [
    "claude",
    { type: "result", subtype: "success", is_error: true, result: "Invalid API key" },
    "agent_failed",
  ],
  ["codex", { type: "turn.failed", error: { message: "No." } }, "agent_failed"],
])("%s's %j is a failure", (format, event, code) => {
  expect(read(format, [JSON.stringify(event)]).failure.code).toBe(code);
});

test.each([
  [
    "claude",
    [
      said("m", { type: "tool_use", id: "t", name: "Skill", input: { skill: "docs" } }),
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "t", is_error: true }] } },
    ],
  ],
  [
    "codex",
    [
      item("completed", {
        id: "1",
        type: "command_execution",
        command: "cat skills/docs/SKILL.md",
        exit_code: 1,
      }),
    ],
  ],
])("a skill that %s failed to load was not used", (format, events) => {
  const { spans } = read(
    format,
    events.map((event) => `${JSON.stringify(event)}\n`),
  );
  expect(
    gradeOf(
      { check: "skillUsed", value: "docs" },
      spans.map(({ span }) => span),
    ).value,
  ).toBe(0);
});
