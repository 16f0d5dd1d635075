import { setMaxListeners } from "node:events";
import { sizeOf, takeBatch } from "@/lib/core/values/batches";
import type { Agent } from "./agents/agent";
import type { Endpoint } from "./calls/endpoint";
import { throttleOf, type Throttle } from "./calls/throttle";
import type { Evaluator } from "./evaluators/evaluator";
import { FirstCalls } from "./first-calls";
import { grade, type Graded } from "./grade";
import { inTurn } from "./large-turns";
import { performAttempt, type Scorer } from "./perform-attempt";
import { withinSizeLimit } from "./storable-results";
import type { FinishedAttempt, FinishedGrading, Store } from "./store";

/** Work that waits for nothing goes in batches of this size. */
const LOCAL_BATCH = 100;

/** While nothing finishes, this is how soon a cancel or a reopened throttle is noticed. */
const POLL_MS = 500;

/** How long work that is ready to be claimed waits for results that could share its commit. */
const SOON_MS = 10;

export interface Plan {
  /** Null if no attempt is left to make. */
  agent: Agent | null;
  scorers: Scorer[];
  /** The series whose gradings wait in the store. */
  graders: { seriesId: string; evaluator: Evaluator; isUntried?: boolean }[];
  /** No earlier run has had an outcome of the agent's. If its first calls are all refused alike, the run pauses. */
  isUntried?: boolean;
  /** For the agent, and for each evaluator that is not instant. It may grow during a run. */
  concurrency(): number;
}

type Finished = FinishedAttempt | FinishedGrading;

/** The slots of the agent, or of one evaluator. */
class Lane<Item extends Finished = Finished> {
  running = 0;
  readonly backlog = { calls: 0 };
  readonly throttle: Throttle | null;
  readonly #size: () => number;
  readonly #mostWaiting: number;

  constructor(
    endpoint: Endpoint | null,
    concurrency: Plan["concurrency"],
    takesTime: boolean,
    readonly firstCalls: FirstCalls<Item>,
  ) {
    const { maxConcurrency, requestsPerMinute } = endpoint?.limiter ?? {};
    this.throttle = endpoint && throttleOf(endpoint.id);
    this.#size = () => (takesTime ? Math.min(concurrency(), maxConcurrency ?? Infinity) : LOCAL_BATCH);
    // Claimed work counts as sent after a crash, so no more than a second's worth waits for a limit.
    this.#mostWaiting = requestsPerMinute ? Math.ceil(requestsPerMinute / 60) : Infinity;
  }

  get free(): number {
    if (this.firstCalls.hasEnough) return 0;
    const unused = Math.min(this.#size(), this.throttle?.capacity ?? Infinity) - this.running;
    return Math.max(0, Math.min(unused, this.#mostWaiting - this.backlog.calls));
  }
}

/**
 * Runs an experiment until it has no work left or must stop. Calls in flight are always waited for and stored,
 * since they are paid for. Whatever finishes during one commit goes into the next, as far as it fits.
 */
export async function schedule(plan: Plan, store: Store, shutdown: AbortSignal): Promise<void> {
  const stop = new AbortController();
  const halt = () => stop.abort();
  setMaxListeners(0, stop.signal);
  shutdown.addEventListener("abort", halt);
  if (shutdown.aborted) halt();

  const { agent, scorers } = plan;
  const generation = new Lane(
    agent?.endpoint ?? null,
    plan.concurrency,
    !!(agent?.endpoint ?? agent?.run),
    new FirstCalls<FinishedAttempt>(!!plan.isUntried),
  );
  const urgencyOf = ({ backlog }: Lane) => ({ stop: stop.signal, backlog });
  const graders = plan.graders.map((grader) => ({
    ...grader,
    lane: new Lane(
      grader.evaluator.endpoint,
      plan.concurrency,
      !grader.evaluator.isInstant,
      new FirstCalls<FinishedGrading>(!!grader.isUntried),
    ),
  }));
  const lanes = [generation, ...graders.map(({ lane }) => lane)];

  const attempts: FinishedAttempt[] = [];
  const gradings: FinishedGrading[] = [];
  let pauseReason: string | undefined;
  let wake = () => {};

  function finish<T extends Finished>(finished: T[], items: T[]) {
    for (const item of items) {
      if (item.result.pauseReason && !stop.signal.aborted) {
        pauseReason = item.result.pauseReason;
        halt();
      }
      finished.push(item);
    }
  }

  function finishHeld<T extends Finished>({ firstCalls }: Lane<T>, finished: T[]) {
    finish(finished, stop.signal.aborted ? firstCalls.abandon() : firstCalls.conclude());
  }

  function track<T extends Finished>(lane: Lane<T>, finished: T[], caseId: string, work: Promise<T>) {
    lane.running++;
    void work.then((item) => {
      lane.running--;
      finish(finished, lane.firstCalls.add(item, caseId));
      // Refusals come back sooner than answers, so the calls in flight are waited for.
      if (lane.running === 0 && lane.firstCalls.hasEnough) finishHeld(lane, finished);
      wake();
    });
  }

  try {
    for (;;) {
      const batch = { attempts: takeBatch(attempts), gradings: takeBatch(gradings) };
      // Nothing starts while results wait to be stored, or they would pile up in memory.
      const mayStart = !stop.signal.aborted && attempts.length + gradings.length === 0;
      const free = (lane: Lane) => (mayStart ? lane.free : 0);
      const wasIdle =
        batch.attempts.length + batch.gradings.length === 0 && lanes.every((lane) => free(lane) > 0);
      const waitingUntil = Math.max(...lanes.map(({ throttle }) => throttle?.waitingUntil ?? 0));
      const reason = pauseReason;
      pauseReason = undefined;

      const commit = {
        ...batch,
        wanted: {
          attempts: agent ? free(generation) : 0,
          gradings: graders.map(({ seriesId, lane }) => ({ seriesId, count: free(lane) })),
        },
        pauseReason: reason,
        waitingUntil: waitingUntil > Date.now() && !stop.signal.aborted ? new Date(waitingUntil) : null,
      };
      // A large result is in a batch of its own.
      const size = batch.attempts.length === 1 ? sizeOf(batch.attempts) : 0;
      const claim = await inTurn("store", size, () => store.commit(commit));
      if (claim.stop) halt();

      for (const task of claim.attempts) {
        if (!agent) continue;
        const work = performAttempt({ agent, scorers }, task, urgencyOf(generation));
        track(generation, attempts, task.case.id, work.then(withinSizeLimit));
      }
      for (const { seriesId, evaluator, lane } of graders) {
        for (const { scoreId, attemptId, sample, reused } of claim.gradings.filter(
          (task) => task.seriesId === seriesId,
        )) {
          const work = reused
            ? Promise.resolve<Graded>({ status: "completed", grade: reused, charges: [], isReused: true })
            : grade(evaluator, sample, urgencyOf(lane));
          track(
            lane,
            gradings,
            sample.case.id,
            work.then((result) => ({ scoreId, attemptId, result })),
          );
        }
      }

      if (attempts.length + gradings.length > 0) continue;
      if (lanes.every((lane) => lane.running === 0)) {
        if (wasIdle || stop.signal.aborted) {
          finishHeld(generation, attempts);
          for (const { lane } of graders) finishHeld(lane, gradings);
          if (attempts.length + gradings.length === 0) return;
          continue;
        }
        if (lanes.every((lane) => lane.free > 0)) continue;
      }

      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, claim.hasMore ? SOON_MS : POLL_MS);
        wake = () => {
          clearTimeout(timer);
          // Lets the replies that have already arrived join the same commit.
          setImmediate(resolve);
        };
      });
    }
  } finally {
    halt();
    shutdown.removeEventListener("abort", halt);
  }
}
