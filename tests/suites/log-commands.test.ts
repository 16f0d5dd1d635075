import { expect, test } from "vitest";
import { refusal } from "../support/provider";
import { givenSuite } from "../support/suite";

const ACTIONS = { GITHUB_ACTIONS: "true" };

const NAME = "::error::name ##[error]name";

const TEXT = "::warning::one\r  ::add-mask::two\n##[error]three \x1b]0;title\x07\x9b31m\u2028::notice::four";

/** The lines that GitHub's runner would obey, or that hold something for a terminal. */
const activeLines = (...texts) =>
  texts.flatMap((text) => text.split("\n")).filter((line) => /^\s*::|##\[|[\p{Cc}\u2028]/u.test(line));

const givenOddSuite = () =>
  givenSuite({
    records: [
      { id: NAME, question: TEXT, expected: "other" },
      { id: "refused", question: "refuse", expected: "other" },
    ],
    agents: { [NAME]: { kind: "model", model: "small", prompt: "{{question}}" } },
    evaluators: [{ name: NAME, kind: "assertion", check: "equals" }],
    answer: ({ prompt }) => (prompt === "refuse" ? refusal(400, TEXT) : prompt),
  });

test("names, outputs and providers' errors reach a run's log and its summary as text", async () => {
  const { assay, read } = await givenOddSuite();
  const { stdout, stderr } = await assay("run --verbose --output out --markdown summary.md", ACTIONS);

  expect(activeLines(stdout, stderr, read("summary.md"))).toEqual([]);
  expect(stdout).toContain("::error::name");
  expect(stdout).toContain("error]three");
});

test.each([
  ["the list of cases", ["cases"]],
  ["a file that is not there", ["run", `${NAME}.yaml`]],
  ["an agent that is not there", ["run", "--agent", TEXT]],
  ["an option that is not known", ["run", `--${TEXT}`]],
])("%s is text too", async (_, args) => {
  const { stdout, stderr } = await (await givenOddSuite()).assay(args, ACTIONS);
  expect(stdout + stderr).toContain("error]");
  expect(activeLines(stdout, stderr)).toEqual([]);
});

test("JSON has no command in it, and reads back unchanged", async () => {
  const { stdout } = await (await givenOddSuite()).assay("cases --json", ACTIONS);
  expect(activeLines(stdout)).toEqual([]);
  expect(JSON.parse(stdout)[0]).toMatchObject({ id: NAME, input: { question: TEXT } });
});
