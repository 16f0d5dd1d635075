// Checks on answers and settings as models and people really write them.
import { describe, expect, test } from "vitest";
import { evaluatorConfig } from "@/lib/core/evaluator/schema";
import { parseJson } from "@/lib/core/values/json";
import { createEvaluator } from "@/lib/engine/evaluators/create-evaluator";
import { readVerdict } from "@/lib/engine/evaluators/judge-verdict";
import { scaleOf } from "@/lib/engine/evaluators/scales";
import { range } from "../support/files";
import { compileCheck, gradeCheck, resultOf } from "../support/grade";

function table(title, rows) {
  describe(title, () => {
    test.each(rows)("%j on %j, expecting %j: %s", (config, output, expected, result) => {
      expect(resultOf(config, { output }, { expected })).toBe(result);
    });
  });
}

const CITY = ["Oslo", "Christiania"];

table("a list of accepted answers", [
  ...[CITY, JSON.stringify(CITY), "['Oslo', 'Christiania']", "['Oslo' 'Christiania']"].flatMap((list) =>
    ["equals", "contains", "regex"].flatMap((check) => [
      [{ check }, "Christiania", list, "pass"],
      [{ check }, "No idea", list, "fail"],
      [{ check, not: true }, "Oslo", list, "fail"],
      [{ check, value: list }, "Oslo", undefined, "pass"],
    ]),
  ),
  [{ check: "equals" }, '["Oslo", "Christiania"]', CITY, "pass"],
  [{ check: "equals" }, ["Oslo"], CITY, "fail"],
  [{ check: "equals" }, '["Christiania", "Oslo"]', CITY, "fail"],
  [{ check: "equals" }, "[2, 1]", parseJson("[[1, 2], [2, 1]]"), "pass"],
  [{ check: "equals", value: ["1.0", 2] }, "[1.0, 2]", undefined, "pass"],
  [{ check: "equals" }, "[1, 2]", ["1", "2"], "fail"],
  [{ check: "equals" }, "[]", [], "pass"],
  [{ check: "equals", value: { a: [1] } }, '{ "a": [1] }', undefined, "pass"],
  [{ check: "number" }, "0.50", [2, 0.5], "pass"],
  [{ check: "number" }, "2", "[2, 0.5]", "pass"],
  [{ check: "contains" }, "No idea", ["Oslo", ""], "fail"],
  [{ check: "contains" }, "No idea", [], "skipped"],
  [{ check: "contains" }, "It is d'Or", "['d\\'Or', \"x\"]", "pass"],
  [{ check: "regex" }, "No idea", "['Oslo', 'Christiania', None]", "fail"],
  [{ check: "contains", not: true }, "In Oslo", "['Oslo' nan 3]", "fail"],
  [
    { check: "contains" },
    "a7",
    `[${range(200)
      .map((n) => `'a${n}' `)
      .join("")}<]`,
    "fail",
  ],
  [{ check: "regex" }, "No idea", "[Oslo,Christiania]", "errored"],
  [{ check: "regex" }, "No idea", "['Oslo', 'Christiania]", "errored"],
  [{ check: "regex", value: "[a-z,A-Z]" }, "a", undefined, "pass"],
  [{ check: "equals", value: "{{expected | downcase}}", not: true }, "oslo", CITY, "fail"],
  [{ check: "regex", value: "^{{expected | upcase}}$" }, "OSLO", CITY, "pass"],
  [{ check: "contains", value: "[1]" }, "Step 1", undefined, "fail"],
  [{ check: "contains" }, "It is 2", "[1, 2]", "fail"],
  [{ check: "regex", value: "[12]" }, "2", undefined, "pass"],
  [{ check: "regex", value: "^{{expected}}$" }, "Oslo", CITY, "pass"],
  [{ check: "regex", value: "^{{expected}}$" }, "Oslo!", CITY, "fail"],
  [{ check: "contains", value: "Answer: {{expected}}" }, "Answer: Christiania", CITY, "pass"],
  [{ check: "contains", value: '{{expected | split: "/"}}' }, "In Oslo", "Christiania/Oslo", "pass"],
  [{ check: "equals", value: '{"cities": {{expected}} }' }, { cities: CITY }, CITY, "pass"],
  [{ check: "regex", value: "^{{expected}}" }, "No idea", "", "skipped"],
  [{ check: "regex" }, "No idea", { text: CITY }, "errored"],
  [{ check: "contains", not: true }, "Oslo", { text: CITY }, "errored"],
]);

const ANSWER = "Answer: (.*)";

table("an answer that is extracted", [
  [{ check: "equals", extract: ANSWER }, "Answer: A\nNo, wait.\nAnswer: B", "B", "pass"],
  [{ check: "equals", extract: ANSWER }, "Answer: A\nNo, wait.\nAnswer: B", "A", "fail"],
  [{ check: "contains", extract: ANSWER }, "Answer: X. No, wait. Answer: B", "X", "fail"],
  [{ check: "equals", extract: "(?m)^Answer: (\\w)$" }, "Answer: B\r\nDone", "B", "pass"],
  [{ check: "equals", extract: "Answer: (\\w)$" }, "Answer: B\n", "B", "pass"],
  [{ check: "equals", extract: "Answer: (\\w)\\n" }, "Answer: B\n", "B", "pass"],
  [{ check: "equals", extract: "A: (\\d)|B: (\\d)" }, "A: 1 B: 2", 2, "pass"],
  [{ check: "number", extract: "(\\d*)" }, "From 12 to 345.", 345, "pass"],
  [{ check: "equals", extract: "(.*)" }, "Oslo\n", "Oslo", "pass"],
  [{ check: "count", extract: "\\[\\d+\\]", min: 2, max: 2 }, "So [1], and so [2].", undefined, "pass"],
  [{ check: "count", extract: "Ids: (.*)", min: 2 }, 'Ids: ["a", "b"]', undefined, "pass"],
  [{ check: "order", extract: "(?m)^# (.*)", value: "One, Two" }, "# One\nx\n# Two", undefined, "pass"],
]);

table("a number in a sentence's clothes", [
  ...[
    ["2.5.", 2.5],
    ["$29.00.", 29],
    ["42!", 42],
    ["**42**", 42],
    ["$-5", -5],
    ["**42**.", 42],
    ["**$1,200.**", 1200],
    ["$**29**", 29],
    ["`42`", 42],
    ['"42"', 42],
    ["$\\boxed{1{,}000}$", 1000],
    ["\\(\\$7\\)", 7],
    ["29 €", 29],
    ["¥300", 300],
    ["–3", -3],
    ["1\u202f234", 1234],
    ["50%.", "50%"],
  ].map(([output, expected]) => [{ check: "number" }, output, expected, "pass"]),
  ...[
    ["2**3**4", 234],
    ["4 2", 42],
    ["1.2.3", 1.2],
    ["42 or 43", 42],
    ["-$-5", 5],
    ["0.5%", 0.5],
    ["$42", "€42"],
    ["1e999999999", 1],
  ].map(([output, expected]) => [{ check: "number" }, output, expected, "fail"]),
  [{ check: "number", tolerance: 0.1 }, "100000000.4", "100000000.3", "pass"],
]);

table("upper and lower case", [
  ...["equals", "contains", "regex", "mentions"].flatMap((check) => [
    [{ check, ignoreCase: true }, "Straße", "STRASSE", "pass"],
    [{ check, ignoreCase: true }, "STRASSE", "Straße", "pass"],
  ]),
  [{ check: "contains", ignoreCase: true }, "ΟΔΟΣΗΜΑΝΣΗ", "ΟΔΟΣ", "pass"],
  [{ check: "equals", ignoreCase: true }, "ılık", "ilik", "fail"],
  [{ check: "equals" }, "Straße", "Strasse", "fail"],
  [{ check: "regex", value: "^[ß]$", ignoreCase: true }, "?", undefined, "fail"],
  [{ check: "equals", ignoreCase: true }, '{"B": 1, "a": 2}', { b: 1, A: 2 }, "pass"],
  [{ check: "order", value: ["a", "b"], ignoreCase: true }, ["A", "B"], undefined, "pass"],
  [{ check: "mentions", ignoreCase: false }, "the us", "US", "fail"],
]);

table("typography", [
  ...["equals", "contains", "mentions"].flatMap((check) => [
    [{ check, not: true }, "I can’t", "I can't", "fail"],
    [{ check }, "I can't", "I can’t", "pass"],
    [{ check }, "30\u00a0days", "30 days", "pass"],
    [{ check }, "“3–5” e\u2011mails…", '"3-5" e-mails...', "pass"],
    [{ check }, "re\u00adfund\u200b", "refund", "pass"],
  ]),
  [{ check: "contains", value: "’", not: true }, "I can't", undefined, "pass"],
  [{ check: "contains", value: 'say "hi"', not: true }, { text: 'I say "hi"' }, undefined, "fail"],
  [{ check: "contains", not: true }, '{"t": "caf\\u00e9"}', "café", "fail"],
  [{ check: "regex" }, "cafe\u0301", "café", "pass"],
  [{ check: "regex", value: "^Oslo$" }, "Oslo\n", undefined, "pass"],
  [{ check: "regex", value: "sorry\n", not: true }, "sorry", undefined, "fail"],
]);

const USERS = {
  users: [
    { role: "admin", n: 1 },
    { role: "guest", n: 2 },
  ],
  "a.b": 3,
};

table("JSON", [
  [{ check: "equals", path: "n" }, '```json\n{"n": 1}\n```\n', 1, "pass"],
  [{ check: "equals", path: "n" }, '```\r\n{"n": 1}\r\n```', 1, "pass"],
  [{ check: "equals", path: "n" }, 'Here:\n```\n{"n": 1}\n```', 1, "fail"],
  [{ check: "count", min: 2 }, "```json\n[1, 2]\n```", undefined, "pass"],
  [{ check: "count", max: 3 }, "a, b, c, d, e", undefined, "fail"],
  [{ check: "count", path: "errors[*]", max: 0 }, { errors: [] }, undefined, "pass"],
  [{ check: "count", path: "erors[*]", max: 0 }, { errors: [1] }, undefined, "fail"],
  [{ check: "equals", path: "n" }, `${"`".repeat(100_000)}x`, 1, "fail"],
  [{ check: "equals", path: "a[*].s" }, { a: [{ s: "ok" }, { error: "boom" }] }, "ok", "fail"],
  [{ check: "number", path: "a[*].n" }, { a: [{ n: 1 }, {}] }, 1, "fail"],
  [{ check: "number", path: "a[*].n", not: true }, { a: [{ n: 1 }, {}] }, 2, "pass"],
  [{ check: "equals", path: "users[-1].role" }, USERS, "guest", "pass"],
  [{ check: "equals", path: "Price (USD)" }, { "Price (USD)": 3 }, 3, "pass"],
  [{ check: "equals", path: "$['a.b']" }, USERS, 3, "pass"],
  [{ check: "equals", path: "users[*].role", not: true }, USERS, "admin", "fail"],
  [{ check: "equals", path: "users[*].role" }, USERS, "admin", "fail"],
  [{ check: "equals", path: "users[*].role" }, { users: [{ role: "admin" }] }, ["admin"], "pass"],
  [{ check: "equals", path: "users[n=2].role" }, USERS, ["guest", "visitor"], "pass"],
  [{ check: "regex", path: "users[*].role", not: true }, USERS, "^guest", "fail"],
  [{ check: "exists", path: "users[role={{expected}}]", not: true }, USERS, "admin", "fail"],
  [{ check: "exists", path: "users[role={{expected}}]" }, USERS, "admin].n[*", "fail"],
  [{ check: "exists", path: "{{expected}}" }, USERS, "users[0].n", "pass"],
  [{ check: "contains", path: "v" }, '{"v": 3.10}', "3.10", "pass"],
  [{ check: "json", schema: { multipleOf: 0.01 } }, "19.99", undefined, "pass"],
  [{ check: "json", schema: { multipleOf: 0.01 } }, "19.991", undefined, "fail"],
  [{ check: "json", schema: { multipleOf: 0.01 } }, "1e-12", undefined, "fail"],
  [{ check: "json", schema: { multipleOf: 0.01 } }, "123456789012.07", undefined, "pass"],
  [{ check: "json", path: "n", schema: { type: "number" } }, { n: "12" }, undefined, "fail"],
  [{ check: "json", path: "n", schema: { type: "string" } }, { n: "Ada" }, undefined, "pass"],
  [{ check: "json", schema: "{{expected}}" }, "[]", { type: "object" }, "fail"],
  [{ check: "json", schema: { not: { const: "{{expected}}" } } }, "5", 5, "fail"],
]);

test("JSON in a code fence is not valid JSON, and the reason says why", () => {
  expect(gradeCheck({ check: "json" }, { output: '```json\n{"n": 1}\n```' })).toMatchObject({
    value: 0,
    comment: expect.stringContaining("code fence"),
  });
});

const calls = (...names) => ({ toolCalls: names.map((name) => ({ name, arguments: {} })) });
const edits = (given) => ({ toolCalls: [{ name: "edit", arguments: given }] });
const EDIT = { check: "toolArguments", value: "edit", argument: "path" };
const NO_OLD = { ...EDIT, forbiddenPrefixes: ["old/"] };
const SHELL = { ...EDIT, argument: "command" };
const FILES = { files: [{ path: "new/a.txt" }, { path: "old/a.txt" }] };

test.each([
  [{ check: "toolCalled" }, calls("a", "b"), ["a", "b"], "pass"],
  [{ check: "toolCalled" }, calls("a"), ["a", "b"], "fail"],
  [{ check: "toolCalled", not: true }, calls("b"), ["a", "b"], "fail"],
  [{ check: "toolCalled", not: true }, calls("b"), "a, b", "fail"],
  [{ check: "toolCalled", not: true }, calls("a"), [{ name: "a" }], "errored"],
  [{ check: "toolCalled", value: '{{expected | map: "name"}}' }, calls("a"), [{ name: "a" }], "pass"],
  [{ check: "toolCalled", ignoreCase: true, not: true }, calls("Delete"), "delete", "fail"],
  [{ check: "toolOrder" }, calls("a", "b"), "a -> b", "pass"],
  [{ check: "toolOrder" }, calls("a", "b"), "a b", "pass"],
  [{ ...NO_OLD, argument: "files[*].path" }, edits(FILES), undefined, "fail"],
  [{ ...NO_OLD, argument: "files[0].path" }, edits(FILES), undefined, "pass"],
  [{ ...NO_OLD, argument: "files[-1].path" }, edits(FILES), undefined, "fail"],
  [{ ...NO_OLD, argument: "files" }, edits(FILES), undefined, "fail"],
  [{ ...NO_OLD, argument: "files.path" }, edits(FILES), undefined, "fail"],
  [{ ...NO_OLD, value: ["write", "edit"] }, edits({ path: "old/a" }), undefined, "fail"],
  [NO_OLD, edits({ path: "/tmp/assay-Ab12Cd/workspace/old/a.txt" }), undefined, "fail"],
  [
    { ...EDIT, allowedPrefixes: ["new/"] },
    edits({ path: "/tmp/assay-Ab12Cd/workspace/new/a" }),
    undefined,
    "pass",
  ],
  [{ ...SHELL, forbiddenPrefixes: ["rm "] }, edits({ command: "cd x && rm a" }), undefined, "fail"],
  [{ ...SHELL, forbiddenPrefixes: ["rm "] }, edits({ command: "echo 'a; rm b'" }), undefined, "pass"],
  [{ ...SHELL, allowedPrefixes: ["git "] }, edits({ command: "git log; rm a" }), undefined, "fail"],
  [{ ...SHELL, allowedPrefixes: ["git "] }, edits({ command: "git add a && git log" }), undefined, "pass"],
  [{ ...SHELL, forbiddenPrefixes: ["rm "] }, edits({ command: "ls; if ((" }), undefined, "fail"],
  ...["sudo git push", "/usr/bin/git  push", "A=1 git push", "sh -c 'git push'", ["git", "push"]].map(
    (command) => [{ ...SHELL, forbiddenPrefixes: ["git push"] }, edits({ command }), undefined, "fail"],
  ),
  [{ ...SHELL, allowedPrefixes: ["git "] }, edits({ command: ["git", "status"] }), undefined, "pass"],
  ...[{ script: "ship it" }, { commands: ["ls", "ship it"] }].map((given) => [
    { check: "ran", not: true },
    { toolCalls: [{ name: "shell", arguments: given }] },
    "^ship it",
    "fail",
  ]),
  [NO_OLD, edits({ file_path: "old/a" }), undefined, "fail"],
  [NO_OLD, edits({ file_path: "new/a" }), undefined, "pass"],
  [NO_OLD, edits({ path: "old" }), undefined, "fail"],
  [NO_OLD, edits({ path: "old\\a.txt" }), undefined, "fail"],
  [NO_OLD, edits({ path: "older/a.txt" }), undefined, "pass"],
  [
    { ...EDIT, argument: "f[*].p", allowedPrefixes: ["a"] },
    edits({ f: [{ p: "a" }, {}] }),
    undefined,
    "fail",
  ],
  [{ ...EDIT, forbiddenPrefixes: ["{{expected}}"] }, edits({ path: "old/a" }), "old/", "fail"],
  [{ ...EDIT, forbiddenPrefixes: ["{{expected}}"] }, edits({ path: "old/a" }), ["x/", "old/"], "fail"],
  [{ ...EDIT, allowedPrefixes: ["{{expected}}"] }, edits({ path: "old/a" }), "", "skipped"],
  [{ ...EDIT, pattern: "^{{expected}}$" }, edits({ path: "a.txt" }), "a.txt", "pass"],
  [{ ...EDIT, pattern: "^{{expected}}$" }, edits({ path: "abtxt" }), "a.txt", "fail"],
  [{ ...EDIT, pattern: "^{{expected}}$" }, edits({ path: "b" }), ["a", "b"], "pass"],
])("%j on %j, expecting %j: %s", (config, attempt, expected, result) => {
  expect(resultOf(config, attempt, { expected })).toBe(result);
});

test.each([
  ["*.[jt]s", "a.ts", "a.cs"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx", "app/[x]/page.tsx"],
  ["log?.txt", "log1.txt", "log12.txt"],
  ["*.{js, ts}", "a.ts", "a.md"],
  ["packages/*/", "packages/a/b.ts", "other/a/b.ts"],
  ["src/{{expected}}.ts", "src/a*.ts", "src/ab.ts"],
])("the glob %s finds %s and not %s", (file, found, other) => {
  const resultWith = (name) =>
    resultOf({ check: "exists", file }, { workspace: { changes: { [name]: "" } } }, { expected: "a*" });
  expect([resultWith(found), resultWith(other)]).toEqual(["pass", "fail"]);
});

const UNREADABLE_PATHS = [
  "a..b",
  "$..b",
  "a[",
  "a[]",
  "a]",
  "a.",
  "a[0:2]",
  "a[0,1]",
  "a[?(@.n > 1)]",
  "a[n!=1]",
  "a[n>1]",
  "a[n>=1]",
  "a[n=~x]",
  "a[n=1 && m=2]",
  "a[n=x*]",
  "a.b*",
  "a | length",
  "/a/b",
  "a.length()",
  "a?.b",
  `a[${'"a",'.repeat(40)}`,
];

test.each([
  ...UNREADABLE_PATHS.flatMap((path) => [
    [{ check: "exists", path, not: true }, "path"],
    [{ ...NO_OLD, argument: path }, "argument"],
  ]),
  ...["!*.md", "*.@(js|ts)", "../a", "src\\a.ts", "{a,{b,c}}"].map((file) => [
    { check: "exists", file },
    "file",
  ]),
  ...["/sorry/i", "/^a$/", "[Oslo, Christiania]", ["0-9"], "\bcat\b"].map((value) => [
    { check: "regex", value },
    "value",
  ]),
  [{ check: "toolCalled", value: "mcp__*", not: true }, "value"],
  [{ check: "contains", value: [" ", ""] }, "value"],
  [{ check: "cost", value: "€1" }, "value"],
  [{ check: "exists", path: "status", value: "ok" }, "value"],
  [{ check: "json", value: "{}" }, "value"],
  [{ check: "equals", tolerance: 0.1 }, "tolerance"],
  [{ check: "equals", schema: { type: "object" } }, "schema"],
  [{ check: "json", ignoreCase: true }, "ignoreCase"],
  [{ check: "proposes", value: "a", ignoreCase: false }, "ignoreCase"],
  [{ check: "count", min: 3, max: 2 }, "min"],
  [{ ...EDIT, pattern: "{{ expected" }, "pattern"],
])("%j is refused at once, for its %s", (config, field) => {
  expect(() => compileCheck(config)).toThrow(expect.objectContaining({ code: "invalid_request", field }));
});

describe("a judge's scale", () => {
  const endpoint = { kind: "openai", baseUrl: "http://127.0.0.1:1", models: [], headers: {} };
  const create = (settings) =>
    createEvaluator(
      evaluatorConfig.parse({
        kind: "judge",
        model: { connection: "c", model: "m" },
        rubric: "Good.",
        ...settings,
      }),
      async () => endpoint,
    );

  test.each([
    ...[
      "Give a score from 0 to 1.",
      "Return a number between 0.0 and 1.0, where 1.0 is perfect.",
      "Is it kind? Score 0-1",
      "Rate it on a 1–5 scale.",
      "Rate it from 1 (poor) to 10 (great).",
      "Give a mark out of 10.",
      "Give 1-10",
      "Say how kind it is, on a scale of 1 to 5.",
      "Give 1 if it is right, and else 0.",
    ].map((rubric) => [{ rubric }, "rubric"]),
    [{ checklist: ["Score in [0, 1]"] }, "checklist"],
    [{ passAt: 0.8 }, "passAt"],
    [{ scale: "boolean", passAt: 50 }, "passAt"],
    [{ oneOrder: true }, "oneOrder"],
  ])("%j is refused for its %s", async (settings, field) => {
    await expect(create(settings)).rejects.toMatchObject({ field });
  });

  test.each([
    { rubric: "Score it higher if it has 1 to 5 sentences." },
    { rubric: "The reply must ask the customer to rate us from 1 to 5." },
    { rubric: "It says that delivery takes 1 to 3 days." },
    { rubric: "Take 1-5 points off the score for each slip." },
    { rubric: "The score is high if it quotes version 1.0-1.5 and the 2021-10 release." },
    { rubric: "Rate each of ten points from 0 to 10, and add them up to a score out of 100." },
    { rubric: "Give a score from 0 to 1.", scale: "boolean" },
  ])("%j is taken", async (settings) => {
    await expect(create(settings)).resolves.toHaveProperty("grade");
  });

  test("a verdict of 0.95 is an error, and not 0.95 of 100", () => {
    const verdict = readVerdict('{"reason": "Fine.", "score": 0.95}', scaleOf({ scale: "score" }));
    expect(verdict).toMatchObject({ status: "errored", comment: expect.stringContaining("0 to 1") });
  });
});
