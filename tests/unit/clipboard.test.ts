import fc from "fast-check";
import { expect, test } from "vitest";
import { readClipboard, writeClipboard } from "@/lib/core/dataset/clipboard";
import { SEEDED } from "../support/random";

test.each([
  [
    '"Hamlet" is by whom?\tHim\r\nList two\t"one\ntwo"\r\n',
    [
      ['"Hamlet" is by whom?', "Him"],
      ["List two", "one\ntwo"],
    ],
  ],
  ['"yes"\t""\t"open', [['"yes"', '""', '"open']]],
  ["\ta\t\n\n", [["", "a", ""], [""]]],
  ["", [[""]]],
])("a spreadsheet's %j is read as its cells", (text, rows) => {
  expect(readClipboard(text)).toEqual(rows);
});

test("any cells survive the clipboard", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a"\t\né ') });
  fc.assert(
    fc.property(fc.array(fc.array(cell, { minLength: 1 }), { minLength: 1 }), (rows) => {
      expect(readClipboard(`${writeClipboard(rows)}\r\n`)).toEqual(rows);
    }),
    SEEDED,
  );
});
