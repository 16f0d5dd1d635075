import { stepsOfToolCalls } from "@/lib/core/trace/tool-steps";
import type { Recording } from "@/lib/files/recorded";
import type { Answer } from "../calls/answer";
import type { Completed } from "../calls/call";

/** Plays back what a file says of one attempt. Nothing is called. */
export function replay(recording: Recording | undefined): Completed {
  const { output, context, toolCalls } = recording ?? {};
  const answer: Answer =
    output === undefined
      ? { failure: { code: "no_output", message: "The file has no output for this case and repetition." } }
      : { output, context };

  return { status: "completed", answer, trace: stepsOfToolCalls(toolCalls), latencyMs: null, charges: [] };
}
