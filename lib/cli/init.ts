import { existsSync, writeFileSync } from "node:fs";
import { invalid } from "@/lib/core/errors";
import { suiteJsonSchema } from "@/lib/core/suite/schema";
import { listOf } from "@/lib/core/values/text";
import { print } from "@/lib/platform/terminal";
import { DEFAULT_SUITE } from "./options";

const SCHEMA = "assay.schema.json";

const SUITE = `# yaml-language-server: $schema=${SCHEMA}
name: arithmetic

# Or the name of a CSV, XLSX, JSON, JSONL or YAML file.
cases:
  - { id: sum, question: "What is 17 + 25?", expected: 42 }
  - { id: difference, question: "What is 100 - 58?", expected: 42 }
  - { id: product, question: "What is 12 * 12?", expected: 144 }
  - { id: below-zero, question: "What is 3 - 10?", expected: -7 }

# To try a model, set OPENAI_API_KEY, name the model, and take the # off these lines and the agent's.
# models:
#   small: { connection: openai, model: my-model }

# The first is the baseline.
agents:
  calculator: { kind: module, path: ./agent.mjs }
  # model: { kind: model, model: small, prompt: "{{question}} End with: Answer: NUMBER" }

evaluators:
  - { name: correct, kind: assertion, check: number, extract: 'Answer: (-?\\d+)' }

gate:
  correct: { minPassRate: 0.9, mustPass: [sum] }
`;

const AGENT = `// Call your own app here. It gets a case's input, and may be async.
export default function answer({ question }) {
  const [, a, operator, b] = /(\\d+) ([-+*]) (\\d+)/.exec(question);
  const results = { "+": Number(a) + Number(b), "-": a - b, "*": a * b };
  return \`Answer: \${results[operator]}\`;
}
`;

export async function init(): Promise<void> {
  const files = {
    [DEFAULT_SUITE]: SUITE,
    "agent.mjs": AGENT,
    [SCHEMA]: `${JSON.stringify(suiteJsonSchema())}\n`,
  };
  const present = Object.keys(files).find((file) => file !== SCHEMA && existsSync(file));
  if (present) throw invalid(`${present} is here already, so nothing was written.`);

  for (const [file, text] of Object.entries(files)) writeFileSync(file, text);
  await print(`Wrote ${listOf(Object.keys(files))}. Now run: assay run`);
}
