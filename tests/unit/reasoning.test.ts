import fc from "fast-check";
import { expect, test } from "vitest";
import { splitReasoning } from "@/lib/engine/calls/reasoning";
import { SEEDED } from "../support/random";

test.each([
  "<think>Maybe 42? No.</think>41",
  "\n<think>\nMaybe 42? No.\n</think>\n\n41",
  "Maybe 42? No.</think>41",
  "Maybe it is 42 </think>\n41",
  'Maybe "42"</think>41',
  "<think>Maybe</think><think>42? ```</think> 41",
  "<think>A <think> in 42</think>41",
  "<thinking>Maybe 42</thinking>41",
  "<THINK>Maybe 42</THINK>41",
  "[THINK]Maybe 42[/THINK]41",
  "41\n<think>Or 42?</think>",
  "41<think>Or 42",
])("the answer in %j is 41", (text) => {
  const split = splitReasoning(text);
  expect(split.text).toBe("41");
  expect(split.reasoning.join("")).toContain("42");
});

test.each([
  " I think so. ",
  "<poem><thought>a</thought><line>b</line></poem>",
  "Use the tag:\n<thinking>\nFinal: 41",
  "Close it with `</think>`.",
  "Models write <think> and </think> around their reasoning.",
  "It ends with </think>.",
  "For example:\n```\n<think>Hm.</think>Yes\n```",
  '{"reason": "It has a stray</think>tag.", "pass": false}',
])("%j only speaks of tags, and stays as it is", (text) => {
  expect(splitReasoning(text)).toEqual({ text, reasoning: [], isUnclosed: false });
});

test("whatever a model thinks, its answer is what follows", () => {
  const text = fc.string().filter((given) => !/think|thought/i.test(given));
  fc.assert(
    fc.property(text, text, (thought, answer) => {
      expect(splitReasoning(`<think>${thought}</think>${answer}`).text).toBe(answer.trim());
    }),
    SEEDED,
  );
});
