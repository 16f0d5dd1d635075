// What release 0.1.0 graded: two suites whose agent says "No idea", which its `regex` check passed.
// Never write the fixtures again. They stand for what people have stored.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { range } from "./files";
import { says } from "./provider";
import { givenSuite } from "./suite";

export const GRADED_BACKUP = path.resolve("tests/fixtures/0.1.0-graded.backup");

const RECORDED_URL = "http://127.0.0.1:39001/v1";

const TOOLS = [{ name: "look_up", description: "Finds it.", readOnly: true, reply: "Bergen" }];

function answer({ body, toolResults }) {
  if (body.model === "judge") return says({ pass: true });
  return body.tools && toolResults.length === 0 ? { text: "", calls: [["look_up"]] } : "No idea";
}

/** The suite `plain` or `tools` as it was, with its results in the folder `old`. */
export async function givenReleasedSuite(name) {
  const records = range(8).map((n) => ({
    id: `c${n + 1}`,
    question: `Question ${n + 1}`,
    expected: ["Oslo", "Christiania"],
  }));
  const given = await givenSuite({
    ...{ name, answer, records },
    models: {
      small: { connection: "local", model: "small" },
      judge: { connection: "local", model: "judge" },
    },
    agents: {
      bot: {
        kind: "model",
        model: "small",
        prompt: "{{question}}",
        ...(name === "tools" && { tools: TOOLS }),
      },
    },
    evaluators: [
      { name: "city", kind: "assertion", check: "regex" },
      { name: "short", kind: "assertion", check: "tokens", value: 1000 },
      { name: "kind", kind: "judge", model: "judge", rubric: "It is kind.", scale: "boolean" },
    ],
  });

  copyResults(given, `tests/fixtures/0.1.0-results/${name}`);
  return given;
}

/** Copies a stored result folder to the suite's `old`, with the address that its provider has now. */
export function copyResults(given, folder) {
  for (const file of readdirSync(folder)) {
    const text = readFileSync(path.join(folder, file), "utf8");
    given.write(
      `old/${file}`,
      file === "run.json" ? text.replaceAll(RECORDED_URL, given.provider.url) : text,
    );
  }
}
