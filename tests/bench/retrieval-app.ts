// A retrieval app and a judge in a process of their own. Each answer has 3 KB, and 20 KB of context. Under /huge, one has 31 MiB.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { range } from "../support/files";

export const REAL_SIZED = { cases: 3000, concurrency: 32 };

export const APP_AGENT = { kind: "http", path: "/ask", output: "answer", context: "passages" };

export const RUBRIC = "The answer rests on the context.";

export async function forkRetrievalApp() {
  const child = fork(import.meta.filename);
  const [url] = await once(child, "message");
  return { url, close: () => child.kill() };
}

/** Asks the app and then the judge for every case with `fetch`, and stores nothing. */
export function bareRetrievalClient(url, { cases, concurrency }) {
  const headers = { "content-type": "application/json" };
  const post = async (path, body) =>
    (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
  let next = 0;
  return Promise.all(
    range(concurrency).map(async () => {
      while (next < cases) {
        const { answer, passages } = await post("/ask", { question: `q${next++}` });
        const content = `${RUBRIC}\n${JSON.stringify(passages)}\n${answer}`;
        const { choices } = await post("/chat/completions", {
          model: "m",
          messages: [{ role: "user", content }],
        });
        JSON.parse(choices[0].message.content);
      }
    }),
  );
}

const WORDS =
  "the of refund order policy days customer within may be returned item “shipping” café 30 we your is not".split(
    " ",
  );

let seed = 1;
const pick = (list) => list[(seed = (seed * 48_271) % 2_147_483_647) % list.length];

const SENTENCES = range(2000).map(
  () =>
    `${range(18)
      .map(() => pick(WORDS))
      .join(" ")}.${pick([" ", " ", "\n"])}`,
);

function textOf(characters) {
  let text = "";
  while (text.length < characters) text += pick(SENTENCES);
  return text;
}

const VERDICT = {
  ...{ id: "1", object: "chat.completion", created: 1, model: "m" },
  choices: [
    {
      index: 0,
      finish_reason: "stop",
      message: { role: "assistant", content: JSON.stringify({ reason: textOf(150), score: 90 }) },
    },
  ],
  usage: { prompt_tokens: 6000, completion_tokens: 40, total_tokens: 6040 },
};

const answerOf = () => ({
  answer: textOf(3000),
  passages: range(10).map((n) => ({
    id: `doc-${pick(SENTENCES).length}-${n}`,
    score: 1 / (n + 1.1),
    text: textOf(1900),
  })),
});

if (process.argv[1] === import.meta.filename) {
  let huge;
  const replyTo = (path) =>
    path === "/huge/ask"
      ? (huge ??= Buffer.from(JSON.stringify({ answer: textOf(29e6), passages: [] })))
      : JSON.stringify(path === "/ask" ? answerOf() : VERDICT);
  const server = createServer(async (request, response) => {
    await json(request);
    response.setHeader("content-type", "application/json").end(replyTo(request.url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  process.on("disconnect", () => process.exit());
  process.send(`http://127.0.0.1:${server.address().port}`);
}
