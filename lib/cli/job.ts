// The process of one job. It is new each time, so that a module agent's code is read afresh.
import { once } from "node:events";
import { messageOf } from "@/lib/core/errors";
import type { AttemptReport } from "@/lib/core/suite/runner";
import { faultsOf, type NamedAttempt } from "@/lib/suite/journal/named-attempt";
import { answerReview } from "@/lib/suite/runner/answer-review";
import type { JobEvent, JobOrder } from "@/lib/suite/runner/running-job";
import { run, type Observer } from "./run";
import { shutdownSignal } from "./shutdown";

const tell = (event: JobEvent) =>
  new Promise((resolve) => (process.connected ? process.send?.(event, resolve) : resolve(null)));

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
  const options = { agent: [agent], runs, base, url, backendValidation, upload: true, concurrency: 4 };
  await run([file, ...(caseId ? [caseId] : [])], options, observer);
  return ending;
}

// Stop if the runner dies, since nobody could then see or stop this job.
process.on("disconnect", () => process.kill(process.pid, "SIGTERM"));
const [order] = (await once(process, "message")) as [JobOrder];
const work = order.request.review ? answerReview(order, shutdownSignal().signal) : runSuite(order);
await tell(await work.catch((error: unknown): JobEvent => ({ is: "end", message: messageOf(error) })));
process.exit(0);
