import { expect, test } from "vitest";
import { liveText } from "@/lib/engine/live/live-text";

test("the first words show at once, even if the process was held up during an earlier event", () => {
  const shown = [];
  const live = liveText(
    () => [],
    (text) => shown.push(text),
  );
  live.update(() => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20), ""));
  live.update(() => "Hello");
  live.end();
  expect(shown).toEqual(["Hello"]);
});
