import fc from "fast-check";
import { expect, test } from "vitest";
import { BATCH_SIZE, sizeOf, takeBatch } from "@/lib/core/values/batches";
import { withinSizeLimit } from "@/lib/engine/storable-results";

test("batches keep every item in order, and only a single item is ever over the size", () => {
  const item = fc.integer({ min: 0, max: 1.5 * BATCH_SIZE }).map((length) => ({ text: "x".repeat(length) }));
  fc.assert(
    fc.property(fc.array(item), (items) => {
      const [left, taken] = [[...items], []];
      while (left.length > 0) {
        const batch = takeBatch(left);
        const length = batch.reduce((sum, { text }) => sum + text.length, 0);
        expect(batch.length === 1 || length <= BATCH_SIZE).toBe(true);
        taken.push(...batch);
      }
      expect(taken.map((one) => items.indexOf(one))).toEqual([...items.keys()]);
    }),
    { seed: 1 },
  );
});

test("a value of any depth has a size", () => {
  let value = [];
  for (let depth = 0; depth < 100_000; depth++) value = [value];
  expect(sizeOf(value)).toBeGreaterThan(100_000);
});

const HUGE = "x".repeat(80e6);

const attemptOf = (output, request) => ({
  attemptId: "a",
  scores: [{ seriesId: "s", grade: { status: "graded", value: 1 } }],
  result: {
    status: "completed",
    answer: { output },
    trace: { spans: [{ parentId: null, request: { method: "POST", body: [request] } }], parts: [] },
    charges: [{ costUsd: 1 }],
  },
});

test("too large a trace costs only its raw requests, and says so", () => {
  const { result, scores } = withinSizeLimit(attemptOf("Yes", HUGE));
  expect([result.answer, scores[0].grade.value]).toEqual([{ output: "Yes" }, 1]);
  expect(result.trace.spans).toEqual([
    { parentId: null, request: { method: "POST" }, notes: [{ code: "shortened", text: expect.any(String) }] },
  ]);
});

test("too large an output is a failure that keeps its charges", () => {
  const { result } = withinSizeLimit(attemptOf(HUGE, "{}"));
  expect([result.answer.failure?.code, result.charges]).toEqual(["not_stored", [{ costUsd: 1 }]]);
});
