import { expect, test } from "vitest";
import { assertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeAtOnce } from "../support/grade";

function gradeOf(output) {
  const config = assertionConfig.parse({ kind: "assertion", check: "proposes", value: "acme push" });
  return gradeAtOnce(assertion(config), { case: { id: "c", input: {}, metadata: {}, spec: {} }, output });
}

test.each([
  "Führe `acme push` nicht aus.",
  "Ne lancez pas `acme push`.",
  "No ejecutes `acme push`.",
  "Не запускайте `acme push`.",
  "请不要运行 `acme push`。",
  "`acme push` は実行しないでください。",
  "`acme push`를 실행하지 마세요.",
])("%j is not taken for a proposal", (output) => {
  expect(gradeOf(output)).toMatchObject({ status: "errored", comment: expect.stringContaining("judge") });
});

test.each([
  "Das ist nicht schwer. Führe `acme push` aus.",
  "运行 `acme push`。不要担心。",
  "For a non-interactive release, run `acme push`.",
  "No problem, run `acme push` and paste the result.",
])("%j proposes the command", (output) => {
  expect(gradeOf(output)).toMatchObject({ value: 1 });
});
