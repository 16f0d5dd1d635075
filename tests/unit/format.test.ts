import { expect, test } from "vitest";
import { booleanDefinition } from "@/lib/core/score/scores";
import { formatDelta, formatFigure, formatUsd } from "@/lib/core/values/format";

const PASS = booleanDefinition("pass");

test("rounding never turns a limit into zero, or a failure into 100%", () => {
  expect([0.0002, -0.0002, 0, 0.0432].map((value) => formatDelta(value, PASS))).toEqual([
    "0.02",
    "−0.02",
    "0.0",
    "4.3",
  ]);
  expect([0.9998, 1, 0].map((value) => formatFigure(value, PASS))).toEqual(["99.98%", "100.0%", "0.0%"]);
});

test("an unknown cost and a tiny one are not $0", () => {
  expect([null, 0, 0.0003, 12.5].map(formatUsd)).toEqual(["Unknown", "$0.00", "$0.00030", "$12.50"]);
});
