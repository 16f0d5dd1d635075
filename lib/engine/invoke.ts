import { AppError, messageOf } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import type { Recording } from "@/lib/files/recorded";
import type { Agent } from "./agents/agent";
import { replay } from "./agents/recorded";
import { makeCall, type Completed, type Returned } from "./calls/call";

/** Makes one attempt. It never throws, so that one case cannot take the others down. */
export async function invoke(
  agent: Agent,
  { input, recording }: { input: JsonObject; recording?: Recording },
  stop: AbortSignal,
): Promise<Completed | Returned> {
  if (agent.endpoint === null) return replay(recording);

  try {
    return await makeCall(agent.prepare(input), stop);
  } catch (error) {
    const code = error instanceof AppError ? "template_error" : "internal_error";
    const answer = { failure: { code, message: messageOf(error) } } as const;
    return { status: "completed", answer, trace: [], latencyMs: null, charge: null };
  }
}
