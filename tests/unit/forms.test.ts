import { expect, test } from "vitest";
import { applySteps, emptyColumn } from "@/components/datasets/editor/draft";
import { configInput, evaluatorValues } from "@/components/evaluators/kinds/forms";

test.each([[["a"]], ['["a"]'], [7], ["7"], [true]])(
  "an assertion's value %j comes out of the form as it went in",
  (value) => {
    const config = { kind: "assertion", check: "equals", value };
    expect(configInput(evaluatorValues({ name: "Same", config }, []).config)).toEqual(config);
  },
);

test("a new column is empty once its only filled row is archived", () => {
  const column = "input.note";
  const filled = [
    { type: "addColumn", column },
    { type: "set", row: "a", column, cell: { text: "x" } },
  ];
  expect(emptyColumn(applySteps([filled]))).toBeUndefined();
  expect(emptyColumn(applySteps([filled, [{ type: "archive", rows: ["a"], archived: true }]]))).toBe(column);
});
