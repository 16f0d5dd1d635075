import type { FailureCode } from "@/lib/core/attempts";
import { turnsOf } from "@/lib/core/conversation";
import { AppError, messageOf } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import type { Recording } from "@/lib/files/recorded";
import type { Agent } from "./agents/agent";
import { replay } from "./agents/recorded";
import { makeCall, type Completed, type Returned } from "./calls/call";
import type { Urgency } from "./calls/gate";
import { converse } from "./converse";

/** Makes one attempt. It never throws, so that one case cannot take the others down. */
export async function invoke(
  agent: Agent,
  { input, recording }: { input: JsonObject; recording?: Recording },
  urgency: Urgency,
): Promise<Completed | Returned> {
  if (agent.endpoint === null) return replay(recording);

  try {
    const turns = turnsOf(input);
    return await (turns ? converse(agent, input, turns, urgency) : makeCall(agent.prepare(input), urgency));
  } catch (error) {
    return failedWith(error instanceof AppError ? "template_error" : "internal_error", messageOf(error));
  }
}

/** An attempt that failed before anything was sent. */
export function failedWith(code: FailureCode, message: string): Completed {
  return {
    status: "completed",
    answer: { failure: { code, message } },
    trace: [],
    latencyMs: null,
    charges: [],
  };
}
