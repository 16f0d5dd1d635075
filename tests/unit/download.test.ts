import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { streamOf } from "@/app/_support/http";
import { range } from "../support/files";

test("a download is made only as fast as it is read", async () => {
  let made = 0;
  async function* chunks() {
    while (made++ < 100) yield "x".repeat(100_000);
  }
  const stream = streamOf(chunks());
  for (const _ of range(200)) await turn();
  expect(made).toBeLessThan(10);
  expect(await new Response(stream).text()).toHaveLength(10_000_000);
});
