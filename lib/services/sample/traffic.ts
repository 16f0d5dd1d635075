// Puts the customers' questions to the sample's bot, and writes down what it did as OpenInference spans.
// The answers are the bot's own. The times, the outage and the customers are made up.
import type { Feedback } from "@/lib/core/production/feedback";
import type { Attributes, ReceivedSpan } from "@/lib/core/production/received";
import { DAY_MS } from "@/lib/core/values/time";
import { hashOf } from "@/lib/files/content-hash";
import { replyTo, type BotReply, type BotVersion } from "./bot";
import { chance, visitsUntil, type Question, type Visit } from "./visits";

export const SAMPLE_SERVICE = "sample-help-desk";

/** How long version 2 has been live. */
const LIVE_MS = 4 * DAY_MS;

const TIME_OUT_MS = 5000;

const TIMED_OUT = `The order system did not answer within ${TIME_OUT_MS / 1000} s.`;

interface Exchange {
  visit: Visit;
  version: BotVersion;
  traceId: string;
  startMs: number;
  /** The conversation so far, which ends with the question. */
  messages: { role: string; content: string }[];
  question: Question;
  reply: BotReply;
  hasTimedOut: boolean;
}

function exchangesOf(visit: Visit, version: BotVersion): Exchange[] {
  const said: Exchange["messages"] = [];
  return visit.questions.map((question, turn) => {
    const seed = `${visit.sessionId} ${turn}`;
    const isDown = chance(`${seed} outage`) < 0.08;
    const reply = replyTo(version, question.text, { isOrderSystemDown: isDown });
    const messages = [...said, { role: "user", content: question.text }];
    said.push(...messages.slice(-1), { role: "assistant", content: reply.answer });

    return {
      visit,
      version,
      messages,
      question,
      reply,
      traceId: hashOf(seed).slice(0, 32),
      startMs: visit.startMs + turn * 40_000,
      hasTimedOut: isDown && reply.step === "order",
    };
  });
}

function stepOf({ reply, question, hasTimedOut }: Exchange): { name: string; attributes: Attributes } {
  if (reply.step === "order") {
    const attributes = {
      "openinference.span.kind": "TOOL",
      "tool.name": "look_up_order",
      "input.value": JSON.stringify({ number: reply.number }),
      ...(!hasTimedOut && { "output.value": reply.result }),
    };
    return { name: "look_up_order", attributes };
  }

  const attributes = {
    "openinference.span.kind": "RETRIEVER",
    "input.value": question.text,
    ...(reply.article && {
      "retrieval.documents.0.document.id": reply.article.title,
      "retrieval.documents.0.document.content": reply.article.text,
    }),
  };
  return { name: "Search the help centre", attributes };
}

function spansOf(exchange: Exchange): ReceivedSpan[] {
  const { visit, version, traceId, startMs, messages, reply, hasTimedOut } = exchange;
  const usualMs = (reply.step === "order" ? 180 : 40) * (1 + 2 * chance(`${traceId} time`) ** 3);
  const stepEndMs = startMs + 3 + (hasTimedOut ? TIME_OUT_MS : Math.round(usualMs));
  const shared = {
    traceId,
    scope: "help-desk",
    events: [],
    droppedAttributes: 0,
    resource: {
      "service.name": SAMPLE_SERVICE,
      "service.version": version,
      "deployment.environment.name": "production",
    },
  };

  const root: ReceivedSpan = {
    ...shared,
    spanId: traceId.slice(0, 16),
    parentId: null,
    name: "Answer a customer",
    startMs,
    endMs: stepEndMs + 4,
    status: { code: "ok", message: "" },
    attributes: {
      "openinference.span.kind": "AGENT",
      "session.id": visit.sessionId,
      "user.id": visit.userId,
      "input.value": JSON.stringify({ messages }),
      "input.mime_type": "application/json",
      "output.value": reply.answer,
    },
  };
  const step: ReceivedSpan = {
    ...shared,
    ...stepOf(exchange),
    spanId: traceId.slice(16),
    parentId: root.spanId,
    startMs: startMs + 3,
    endMs: stepEndMs,
    status: hasTimedOut ? { code: "error", message: TIMED_OUT } : { code: "ok", message: "" },
  };
  return [root, step];
}

/** One customer in three says whether the answer helped. */
function feedbackOn({ traceId, question, reply }: Exchange): Feedback[] {
  if (chance(`${traceId} feedback`) >= 1 / 3) return [];
  return [{ traceId, name: "Helpful", value: reply.answer.includes(question.wanted) }];
}

/** Two weeks of traffic up to `nowMs`. */
export function sampleTraffic(nowMs: number) {
  const exchanges = visitsUntil(nowMs).flatMap((visit) =>
    exchangesOf(visit, visit.startMs < nowMs - LIVE_MS ? "v1" : "v2"),
  );
  return { spans: exchanges.flatMap(spansOf), feedback: exchanges.flatMap(feedbackOn) };
}
