import type { LanguageModelV3GenerateResult, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { FailureCode, TraceStep } from "@/lib/core/attempts";
import type { Message } from "@/lib/core/conversation";
import { invalid } from "@/lib/core/errors";
import { CONNECTION_KINDS } from "@/lib/core/schemas/connection";
import { REASONING_EFFORTS, type ModelSettings } from "@/lib/core/schemas/model";
import { clip, listOf } from "@/lib/core/text";
import type { Answer, PreparedCall, Reply } from "./call";
import type { Endpoint } from "./endpoint";
import { CallError } from "./problem";
import { PROVIDERS } from "./providers";
import type { Send } from "./transport";

export type Model = (messages: { system?: string; history?: Message[]; prompt: string }) => PreparedCall;

/** Refuses settings that the connection cannot serve. */
export function createModel(settings: Omit<ModelSettings, "model">, name: string, endpoint: Endpoint): Model {
  const { kind } = endpoint;
  if (kind === "http")
    throw invalid(`${endpoint.name} is an HTTP app, not a model provider.`, "model.connection");

  const { temperature, topP, maxOutputTokens, seed, reasoningEffort } = settings;
  if (reasoningEffort && !REASONING_EFFORTS[kind].includes(reasoningEffort)) {
    throw invalid(
      `${CONNECTION_KINDS[kind].label} takes ${listOf(REASONING_EFFORTS[kind])}.`,
      "reasoningEffort",
    );
  }
  const provider = PROVIDERS[kind];
  const providerOptions = reasoningEffort && provider.effort(reasoningEffort);

  return ({ system, history = [], prompt: text }) => ({
    endpoint,
    model: name,
    async run(send) {
      const instructions = [system, ...history.map(({ role, content }) => role === "system" && content)]
        .filter(Boolean)
        .join("\n\n");
      const prompt: LanguageModelV3Prompt = [...history, { role: "user" as const, content: text }].flatMap(
        ({ role, content }) =>
          role === "system" ? [] : [{ role, content: [{ type: "text" as const, text: content }] }],
      );
      // Anthropic and Google take instructions only at the start.
      if (instructions) prompt.unshift({ role: "system", content: instructions });

      const { fetch, received } = fetchThrough(send);
      const model = provider.model(name, { baseURL: endpoint.baseUrl, apiKey: endpoint.apiKey, fetch });
      try {
        // `doGenerate` makes one request and has no retries of its own.
        return replyOf(
          await model.doGenerate({ prompt, temperature, topP, maxOutputTokens, seed, providerOptions }),
        );
      } catch (error) {
        if (error instanceof CallError || received.length === 0) throw error;
        return {
          answer: failure(
            "unreadable_reply",
            `${endpoint.name} answered, but not as a chat API of its kind does.`,
          ),
          steps: [{ kind: "response", title: "Reply", detail: clip(received.join("\n"), 10_000) }],
        };
      }
    },
  });
}

function fetchThrough(send: Send): { fetch: typeof fetch; received: string[] } {
  const received: string[] = [];
  return {
    received,
    async fetch(url, init) {
      const headers = Object.fromEntries(new Headers(init?.headers));
      const { text } = await send({ method: "POST", url: String(url), headers, body: String(init?.body) });
      received.push(text);
      return new Response(text);
    },
  };
}

function failure(code: FailureCode, message: string): Answer {
  return { failure: { code, message } };
}

function answerOf(text: string, { finishReason }: LanguageModelV3GenerateResult): Answer {
  const { unified, raw = "no reason" } = finishReason;
  const isEmpty = text.trim() === "";
  // Some servers leave a model's reasoning in the text, between <think> tags.
  const isOnlyReasoning = isEmpty || /^\s*<think>(?![^]*<\/think>\s*\S)/.test(text);

  if (unified === "content-filter")
    return failure("content_filtered", `The provider filtered the reply (${raw}).`);
  if (unified === "length" && isOnlyReasoning) {
    return failure(
      "reasoning_exhausted",
      "The model reached its token limit before it answered. Raise the limit.",
    );
  }
  if (isEmpty && unified !== "stop") return failure("no_output", `The model ended with no text (${raw}).`);
  return { output: text, truncated: unified === "length" };
}

function replyOf(result: LanguageModelV3GenerateResult): Reply {
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const answer = answerOf(text, result);

  const dropped = result.warnings.flatMap((warning): TraceStep[] =>
    warning.type === "unsupported"
      ? [{ kind: "note", title: `Not sent: ${warning.feature}`, detail: warning.details }]
      : [],
  );
  const parts = result.content.flatMap((part): TraceStep[] => {
    if (part.type === "reasoning") return [{ kind: "reasoning", title: "Reasoning", detail: part.text }];
    return part.type === "tool-call" ? [{ kind: "tool_call", title: part.toolName, detail: part.input }] : [];
  });
  const { unified, raw = unified } = result.finishReason;
  const ending: TraceStep = {
    kind: "response",
    title: unified === "length" ? "Cut off at the token limit" : `Finished: ${raw}`,
    detail: "failure" in answer && text ? text : undefined,
  };

  const count = (tokens: number | undefined) =>
    tokens !== undefined && tokens >= 0 && tokens < 2 ** 31 ? Math.round(tokens) : null;
  const { inputTokens, outputTokens } = result.usage;
  return {
    answer,
    steps: [...dropped, ...parts, ending],
    usage: { inputTokens: count(inputTokens.total), outputTokens: count(outputTokens.total) },
  };
}
