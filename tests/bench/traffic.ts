import { createHash } from "node:crypto";
import { chatApp } from "../support/chat-traffic";
import { range } from "../support/files";

const BATCH = 100;
const SPREAD_MS = 30 * 86_400_000;

const WORDS =
  `the a to of and your you it is for we can will be in that have with on not if this please our within
  order refund parcel delivery days account card payment return label address email receipt store warranty size
  colour exchange tracking number sorry thanks help check send receive cancel change working business original
  method item damaged missing late shipped arrived invoice discount voucher balance password support`.split(
    /\s+/,
  );

export const hexOf = (n) => createHash("md5").update(String(n)).digest("hex");

/** Words in an order that `n` decides. */
const textOf = (n, words) =>
  Array.from(
    createHash("shake256", { outputLength: words }).update(String(n)).digest(),
    (byte) => WORDS[byte % WORDS.length],
  ).join(" ");

/** A question of about 100 characters and an answer of about 500. What is rare is in the oldest traces. */
function requestOf(n, count, now) {
  return {
    traceId: hexOf(n),
    question: `${textOf(n, 17)} A${n}?`,
    answer: textOf(-n, 85) + (n < 3 ? " Tequila." : "."),
    startMs: now - Math.round(SPREAD_MS * (1 - n / count)),
    latencyMs: 400 + (n % 3000),
    version: n < 3 ? "0.9" : `1.${Math.floor((10 * n) / count)}`,
    environment: n % 20 ? "production" : "staging",
    sessionId: `session-${n >> 2}`,
    userId: `user-${n >> 4}`,
    tool: n < 3 ? "close_account" : "find_order",
    error: n % 50 === 0 ? "The order service timed out." : undefined,
  };
}

/** So many traces of five spans each, over the last 30 days. */
export async function sendTraffic({ api, url }, count) {
  const app = chatApp(url, (await api("POST", "/ingest-keys", { name: "Bench" })).key);
  const now = Date.now();
  for (let first = 0; first < count; first += BATCH) {
    await app.send(
      range(Math.min(BATCH, count - first)).map((index) => requestOf(first + index, count, now)),
    );
    for (const n of [first, first + 1])
      await app.feedback({ traceId: hexOf(n), name: "thumb", value: n % 1000 > 0 });
  }
}
