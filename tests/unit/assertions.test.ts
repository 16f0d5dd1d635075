import { expect, test } from "vitest";
import { parseJson } from "@/lib/core/values/json";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeAtOnce } from "../support/grade";

function outcome(config, output, expected) {
  const sample = {
    case: { id: "c", input: { city: "Oslo" }, expected, metadata: { unit: "km" }, spec: {} },
    output,
  };
  const grade = gradeAtOnce(assertion({ kind: "assertion", ...config }), sample);
  return grade.status === "graded" ? ["fail", "pass"][grade.value] : grade.status;
}

const PERSON = {
  type: "object",
  required: ["name"],
  properties: { name: { pattern: "^[A-Z]" }, code: { pattern: "^\\d+$" }, mail: { format: "email" } },
};

test.each([
  [{ check: "equals" }, " Oslo\n", "Oslo", "pass"],
  [{ check: "equals" }, "oslo", "Oslo", "fail"],
  [{ check: "equals", ignoreCase: true }, "oslo", "Oslo", "pass"],
  [{ check: "equals" }, "cafe\u0301", "café", "pass"],
  [{ check: "equals" }, "7", "007", "fail"],
  [{ check: "equals" }, "false", false, "pass"],
  [{ check: "equals" }, "", 0, "fail"],
  [{ check: "equals" }, "", "", "pass"],
  [{ check: "equals" }, '{"b": 2,\n"a": 1}', { a: 1, b: 2 }, "pass"],
  [{ check: "equals" }, "anything", undefined, "skipped"],
  [{ check: "equals", path: "items[1].n" }, '{"items": [{}, {"n": 5}]}', 5, "pass"],
  [{ check: "equals", path: "constructor", not: true }, {}, "x", "fail"],
  [{ check: "equals", value: "{{city}} {{metadata.unit}}" }, "Oslo km", undefined, "pass"],
  [{ check: "contains" }, "It is in Oslo.", "Oslo", "pass"],
  [{ check: "contains" }, "It is in Bergen.", "Oslo", "fail"],
  [{ check: "contains" }, "anything", " ", "skipped"],
  [{ check: "contains", value: "sorry", not: true }, "Here you are", undefined, "pass"],
  [{ check: "contains", value: "{{context}}" }, "x", undefined, "errored"],
  [{ check: "regex", value: "^\\d{3}$" }, "123", undefined, "pass"],
  [{ check: "regex" }, "abc", "a.c", "pass"],
  [{ check: "regex", value: "^{{expected}}$" }, "abc", "a.c", "fail"],
  [{ check: "regex" }, "x", "(", "errored"],
  [{ check: "regex", value: "^(a+)+$" }, `${"a".repeat(5000)}!`, undefined, "fail"],
  [{ check: "number" }, "1,234,567.50", "1234567.5", "pass"],
  [{ check: "number" }, "1000", "1,000", "pass"],
  [{ check: "number" }, "1,5", "15", "fail"],
  [{ check: "number" }, "−$3.", -3, "pass"],
  [{ check: "number" }, "-0.0", 0, "pass"],
  [{ check: "number" }, "1e3", 1000, "pass"],
  [{ check: "number" }, "", 0, "fail"],
  [{ check: "number" }, "0x10", 16, "fail"],
  [{ check: "number" }, "9007199254740992", parseJson("9007199254740993"), "fail"],
  [{ check: "number" }, "9007199254740993", parseJson("9007199254740993"), "pass"],
  [{ check: "number" }, "5", "five", "errored"],
  [{ check: "number", value: 0 }, "0", undefined, "pass"],
  [{ check: "number", tolerance: 0.1 }, "1.1", 1, "pass"],
  [{ check: "number", tolerance: 0.1 }, "1.11", 1, "fail"],
  [{ check: "number", extract: "A:\\s*(.*)\\s*$" }, "2 + 2\nA: 4\n", 4, "pass"],
  [{ check: "number", extract: "A: (.*)" }, "4", 4, "fail"],
  [{ check: "number", extract: "A: (.*)", not: true }, "5", 4, "fail"],
  [{ check: "json" }, "[1]", undefined, "pass"],
  [{ check: "json" }, "{oops}", undefined, "fail"],
  [{ check: "json", schema: PERSON }, { name: "Ada", code: "12" }, undefined, "pass"],
  [{ check: "json", schema: PERSON }, { name: "Ada", code: "AB" }, undefined, "fail"],
  [{ check: "json", schema: PERSON }, { name: "Ada", mail: "none" }, undefined, "fail"],
  [
    {
      check: "json",
      schema: JSON.stringify({ ...PERSON, $schema: "http://json-schema.org/draft-07/schema#" }),
    },
    "{}",
    undefined,
    "fail",
  ],
])("%j on %j, expecting %j: %s", (config, output, expected, result) => {
  expect(outcome(config, output, expected)).toBe(result);
});

test.each([
  [{ check: "regex", value: "(a" }, "value"],
  [{ check: "number", value: "many" }, "value"],
  [{ check: "equals", value: "{{ expected" }, "value"],
  [{ check: "equals", extract: "(?=a)" }, "extract"],
  [{ check: "json", schema: "{" }, "schema"],
  [{ check: "json", schema: { requierd: ["a"] } }, "schema"],
  [{ check: "json", schema: { $async: true } }, "schema"],
  [{ check: "json", schema: { $ref: "other.json" } }, "schema"],
])("%j is refused at once, for its %s", (config, field) => {
  expect(() => assertion({ kind: "assertion", ...config })).toThrow(
    expect.objectContaining({ code: "invalid_request", field }),
  );
});

const READ = { check: "toolArguments", value: "read", argument: "path" };
const reads = (...paths) => ({ toolCalls: paths.map((path) => ({ name: "read", arguments: { path } })) });
const calls = (...names) => ({ toolCalls: names.map((name) => ({ name, arguments: {} })) });

test.each([
  [{ check: "toolCalled", value: "search" }, calls("open", "search"), 1],
  [{ check: "toolCalled", value: "search" }, calls("search_all"), 0],
  [{ check: "toolCalled", value: "delete", not: true }, calls(), 1],
  [{ check: "toolOrder", value: "a, b, a" }, calls("b", "a", "c", "b", "a"), 1],
  [{ check: "toolOrder", value: "a, b" }, calls("b", "a"), 0],
  [{ check: "toolOrder" }, calls("x", "y"), 1],
  [{ ...READ, allowedPrefixes: ["docs/"] }, reads("docs/a.md", "docs/x/../b.md"), 1],
  [{ ...READ, allowedPrefixes: ["docs/"] }, reads("docs/a.md", "src/a.ts"), 0],
  [{ ...READ, allowedPrefixes: ["docs/"] }, reads("docs/../.env"), 0],
  [{ ...READ, allowedPrefixes: ["docs/"] }, reads(["docs/a.md", ".env"]), 0],
  [{ ...READ, allowedPrefixes: ["docs/"] }, reads(undefined), 0],
  [{ ...READ, allowedPrefixes: ["docs/"] }, calls("other"), 1],
  [{ ...READ, allowedPrefixes: ["https://a.example/docs/"] }, reads("https://a.example/docs/../admin"), 0],
  [{ ...READ, forbiddenPrefixes: ["./secrets/"] }, reads("./docs/../secrets/key"), 0],
  [{ ...READ, forbiddenPrefixes: ["/etc/"] }, reads("/tmp/../etc/passwd"), 0],
  [{ ...READ, forbiddenPrefixes: ["secrets/"] }, reads("./secrets/key"), 0],
  [{ ...READ, forbiddenPrefixes: ["rm "], ignoreCase: true }, reads(" RM -r x"), 0],
  [{ ...READ, forbiddenPrefixes: ["rm "] }, reads("rmdir x", undefined), 1],
  [{ ...READ, forbiddenPrefixes: ["rm "] }, { toolCalls: [{ name: "read", arguments: '{"path": "rm' }] }, 0],
  [{ ...READ, pattern: "\\.md$" }, reads("a.txt"), 0],
  [{ check: "latency", value: "2,000" }, { latency: 2000 }, 1],
  [{ check: "latency", value: 2000 }, { latency: 2001 }, 0],
  [{ check: "tokens", value: 100 }, { tokens: 0 }, 1],
  [{ check: "cost", value: "$0.3" }, { cost: 0.1 + 0.2 }, 1],
  [{ check: "cost", value: 1 }, {}, "errored"],
])("%j on %j gives %j", (config, attempt, result) => {
  const item = { id: "c", input: {}, expected: ["x", "y"], metadata: {}, spec: {} };
  const grade = gradeAtOnce(assertion({ kind: "assertion", ...config }), {
    case: item,
    output: "",
    ...attempt,
  });
  expect(grade.value ?? grade.status).toBe(result);
});
