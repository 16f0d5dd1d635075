import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeMarkdown } from "@/lib/core/compare/markdown";
import { printable, printableJson, withoutCommands } from "@/lib/core/values/log-text";

const PIECES = [
  "::",
  ":",
  "#",
  "##",
  "[",
  "vso",
  "error",
  " ",
  "\u00a0",
  "\\",
  '"',
  "\n",
  "\r",
  "\x1b",
  "\x85",
  "\u2028",
];

const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));

const ACTIVE = /^\s*::|##(vso)?\[|[\p{Cc}\u2028]/u;

const holds = (check) => fc.assert(fc.property(text, check), { seed: 1, numRuns: 3000 });

test("no text makes a command, as a line or in Markdown", () => {
  holds((given) => {
    expect(withoutCommands(printable(given))).not.toMatch(ACTIVE);
    expect(escapeMarkdown(given)).not.toMatch(ACTIVE);
  });
});

test("printable JSON has no command, and reads back the same", () => {
  holds((given) => {
    const json = printableJson(JSON.stringify({ [given]: [given] }));
    expect(json).not.toMatch(ACTIVE);
    expect(JSON.parse(json)).toEqual({ [given]: [given] });
  });
});

test("ordinary text is left as it is", () => {
  const line = "## Title: std::vector[0] at [::1]";
  expect(withoutCommands(printable(line))).toBe(line);
});
