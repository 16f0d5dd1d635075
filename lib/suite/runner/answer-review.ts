import { invalid } from "@/lib/core/errors";
import { invoke } from "@/lib/engine/invoke";
import { caseHash, settingsHash } from "@/lib/files/content-hash";
import { readSuite } from "../config/read-suite";
import { answerText } from "../journal/journal";
import { answeredBy } from "../journal/journal-store";
import { planAgent } from "./offer";
import type { JobEvent, JobOrder } from "./running-job";

/** One attempt, with no evaluator. The case is the suite's own, never the server's copy of it. */
export async function answerReview(
  { file, request: { agent, caseId = "", review } }: JobOrder,
  signal: AbortSignal,
): Promise<JobEvent> {
  const suite = await readSuite(file);
  const {
    cases: [item],
    runnable,
    settings,
  } = await planAgent(suite, agent, [caseId], signal);
  if (!item || caseHash(item) !== review?.caseHash)
    throw invalid("The suite's case is no longer the one in this review.");
  if (settingsHash({ kind: "local", settings }) !== review.agentHash)
    throw invalid("The agent has changed since this review was made.");

  const result = await invoke(runnable, { attemptId: "", case: item }, { stop: signal });
  if (result.status === "returned")
    return { is: "end", message: result.pauseReason ?? "The runner was stopped." };
  return { is: "end", message: "", result: answerText(answeredBy(result, [])) };
}
