import type { Tracer } from "@/lib/core/trace/spans";
import { addToolCalls } from "@/lib/core/trace/tool-spans";
import type { Recording } from "@/lib/files/recorded";
import type { Answer } from "../calls/answer";
import type { Completed } from "../calls/call";

/** Plays back what a file says of one attempt. Nothing is called. */
export function replay(recording: Recording | undefined, tracer: Tracer): Completed {
  const { output, context, toolCalls } = recording ?? {};
  const answer: Answer =
    output === undefined
      ? { failure: { code: "no_output", message: "The file has no output for this case and repetition." } }
      : { output, context };

  addToolCalls(tracer, { calls: toolCalls ?? [], tools: toolCalls?.length === 0 ? "unused" : undefined });
  return { status: "completed", answer, latencyMs: null, charges: [] };
}
