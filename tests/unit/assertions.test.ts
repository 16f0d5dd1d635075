import { expect, test } from "vitest";
import { parseJson } from "@/lib/core/json";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeLocally } from "@/lib/engine/grade";

function outcome(config, output, expected) {
  const sample = {
    case: { id: "c", input: { city: "Oslo" }, expected, metadata: { unit: "km" }, spec: {} },
    output,
  };
  const grade = gradeLocally(assertion({ kind: "assertion", ...config }), sample);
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
