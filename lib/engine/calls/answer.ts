import type { Attachment } from "@/lib/core/case/attachment";
import { AppError, messageOf } from "@/lib/core/errors";
import type { Failure, FailureCode } from "@/lib/core/experiment/attempts";
import type { Span, TraceMessage } from "@/lib/core/trace/spans";
import type { ToolReport } from "@/lib/core/trace/tool-spans";
import { isDeeperThan, type Json } from "@/lib/core/values/json";
import type { Usage } from "./charge";
import type { Endpoint, HttpReply } from "./endpoint";
import type { Send } from "./transport";

export interface ToolRequest {
  id: string;
  name: string;
  /** The arguments as JSON text, exactly as the model wrote them. */
  input: string;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

export interface Output {
  output: Json;
  context?: Json;
  truncated?: boolean;
  /** What an app wants to be sent with the conversation's next turn. */
  sessionId?: Json;
  /** Set where a model asks for tools. `resume` takes a result for each request. */
  tools?: { requests: ToolRequest[]; resume(results: ToolResult[]): PreparedCall };
}

export type Answer = Output | { failure: Failure };

export interface Reply {
  answer: Answer;
  /** What the reply adds to its call's span. */
  span?: Partial<Span>;
  toolReport?: ToolReport;
  usage?: Usage;
}

/** A request that is ready to go. Running it with a stand-in `send` shows what it would send. */
export interface PreparedCall {
  endpoint: Endpoint;
  model: string | null;
  /** For a model call: the sizes from which its cost is estimated. */
  size?: { characters: number; maxOutputTokens: number | undefined };
  /** For a model: its messages, for the trace. */
  messages?(): TraceMessage[];
  attachments?: Attachment[];
  /** For an embedding model: what it is to embed. */
  texts?: string[];
  /** A server error may have come after the change was made, so such a call is not sent again. */
  hasEffects?: boolean;
  /** For an app: the output in a reply that is still arriving. */
  outputSoFar?(reply: HttpReply): string;
  run(send: Send): Promise<Reply>;
}

export function failure(code: FailureCode, message: string): Answer {
  return { failure: { code, message } };
}

export function noteFailure(span: Span, answer: Answer): Answer {
  if ("failure" in answer) Object.assign(span, { status: "failed", error: answer.failure.message });
  return answer;
}

export function failureOf(error: unknown): Answer {
  return failure(error instanceof AppError ? "template_error" : "internal_error", messageOf(error));
}

/** Writing JSON takes stack for each level of nesting, and an upload accepts little more depth than this. */
const DEEPEST_ANSWER = 200;

export function withinDepthLimit(answer: Answer): Answer {
  const parts = "failure" in answer ? [] : [answer.output, answer.context ?? null];
  const message = `The result could not be stored (it is nested over ${DEEPEST_ANSWER} levels deep).`;
  return parts.some((part) => isDeeperThan(part, DEEPEST_ANSWER)) ? failure("not_stored", message) : answer;
}
