import { expect, test } from "vitest";
import { givenSuite } from "../support/suite";

const REPLY = {
  content: [
    { type: "thinking", text: "Hmm." },
    { type: "text", text: "Yes." },
  ],
  docs: [{ text: "One." }],
};

test("an app's reply is read by the same paths as a check's", async () => {
  const app = { kind: "http", connection: "app", output: "content[type=text].text", context: "docs[*].text" };
  const { assay, lines } = await givenSuite({ count: 1, answer: () => ({ body: REPLY }), agents: { app } });
  await assay("run --output out");
  expect(lines()).toMatchObject([{ output: "Yes.", context: ["One."] }]);
});

test.each([
  [{ kind: "http", connection: "app", toolCalls: "$..calls" }, /toolCalls: .*cannot be read/],
  [{ kind: "http", connection: "app", path: "/ask/{{question}}" }, /path: .*cannot be a template/],
  [{ kind: "module", path: "./bot.mjs", output: "a[0:1]" }, /output: .*cannot be read/],
])("%j is refused before the first call", async (bot, message) => {
  const { assay, write, provider } = await givenSuite({ agents: { bot } });
  write("bot.mjs", "export default () => ({});");
  expect(await assay("run")).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(provider.requests).toEqual([]);
});
