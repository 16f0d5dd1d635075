// The process of one job. It is new each time, so that a module agent's code is read afresh.
import { once } from "node:events";
import { invalid, messageOf } from "@/lib/core/errors";
import type { AttemptReport, JobRequest } from "@/lib/core/suite/runner";
import { invoke } from "@/lib/engine/invoke";
import { caseHash, settingsHash } from "@/lib/files/content-hash";
import { readSuite } from "@/lib/suite/config/read-suite";
import { faultsOf, type NamedAttempt } from "@/lib/suite/journal/attempt";
import { answeredBy } from "@/lib/suite/journal/journal-store";
import { answerText } from "@/lib/suite/journal/ledger";
import { compare } from "../compare";
import { run, type Observer } from "../run";
import { shutdownSignal } from "../shutdown";
import { planAgent, type RunnerSettings } from "./offer";

export interface JobOrder extends RunnerSettings {
  request: JobRequest;
}

export type JobEvent =
  | ({ is: "attempt" } & Omit<AttemptReport, "offset">)
  /** `result` is JSON text. */
  | { is: "end"; message: string; experimentIds?: string[]; result?: string };

const tell = (event: JobEvent) =>
  new Promise((resolve) => (process.connected ? process.send?.(event, resolve) : resolve(null)));

/** One attempt, with no evaluator. The case is the suite's own, never the server's copy of it. */
async function answerReview({ file, request: { agent, caseId = "", review } }: JobOrder): Promise<JobEvent> {
  const { signal } = shutdownSignal();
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

async function runSuite({
  file,
  url,
  backendValidation,
  request: { agent, caseId, runs, base },
}: JobOrder): Promise<JobEvent> {
  let ending: JobEvent = { is: "end", message: "" };
  const report = (
    { agent: side, caseId, repetition }: NamedAttempt,
    status: AttemptReport["status"],
    text: string,
  ) =>
    void tell({
      is: "attempt",
      caseId,
      repetition,
      side: base && side === "before" ? "before" : "after",
      status,
      text,
    });

  const observer: Observer = {
    onStart: (attempt) => (report(attempt, "running", ""), (text) => report(attempt, "running", text)),
    onAttempt(attempt, answer) {
      const faults = faultsOf(attempt, answer);
      const status =
        answer.status !== "succeeded" ? answer.status : faults.length > 0 ? "not_passed" : "passed";
      report(attempt, status, faults.map((fault) => `\n${fault}`).join(""));
    },
    onEnd: (message, experimentIds) => (ending = { is: "end", message, experimentIds }),
  };
  const [names, options] = [
    [file, ...(caseId ? [caseId] : [])],
    { agent: [agent], runs, url, backendValidation, upload: true, concurrency: 4 },
  ];
  await (base ? compare(names, { ...options, base }, observer) : run(names, options, { observer }));
  return ending;
}

// Without its runner, nobody would see it or stop it.
process.on("disconnect", () => process.kill(process.pid, "SIGTERM"));
const [order] = (await once(process, "message")) as [JobOrder];
const work = order.request.review ? answerReview(order) : runSuite(order);
await tell(await work.catch((error: unknown): JobEvent => ({ is: "end", message: messageOf(error) })));
process.exit(0);
