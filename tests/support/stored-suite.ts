// A result folder in which each context is stored once, in its attempt's trace.
// Never write the fixture again. It stands for what people have stored.
import { range } from "./files";
import { says } from "./provider";
import { copyResults } from "./released";
import { givenSuite } from "./suite";

export const passagesFor = (question) => [
  { id: "rules", text: `On "${question}":\nWithin 30 days.` },
  "Ask us.",
];

/** The app fails on the last question, and the judge passes an answer whose context it was shown. */
function answer({ body, prompt }) {
  if (body.model === "judge") return says({ pass: prompt.includes("Within 30 days.") });
  return { body: body.question === "q5" ? {} : { text: "30 days", found: passagesFor(body.question) } };
}

/** A retrieval app's suite, with its results in the folder `old`. */
export async function givenStoredSuite() {
  const given = await givenSuite({
    name: "returns",
    answer,
    records: range(6).map((n) => ({ id: `c${n}`, question: `q${n}`, expected: ["rules"] })),
    models: { judge: { connection: "local", model: "judge", price: { input: 1, output: 10 } } },
    agents: { bot: { kind: "http", connection: "app", output: "text", context: "found", version: "1" } },
    evaluators: [
      { name: "found", kind: "retrieval", metric: "recall", k: 2 },
      {
        name: "grounded",
        kind: "judge",
        model: "judge",
        rubric: "The context says so.",
        scale: "boolean",
        needs: ["context"],
      },
    ],
  });
  copyResults(given, "tests/fixtures/packed-context-results");
  return given;
}
