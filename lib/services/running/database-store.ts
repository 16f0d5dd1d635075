import sql from "sql-template-tag";
import { capBlocks } from "@/lib/core/spend/spend";
import { RecentSamples } from "@/lib/engine/recent-samples";
import type { Claim, Commit, Store } from "@/lib/engine/store";
import type { Database } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { lockExperiment } from "../experiments/find-experiment";
import { query } from "../query";
import { notifyOfCaps } from "../spend/caps";
import { found } from "../use-case";
import { claimGradings, claimAttemptsSql, tasksOf, type Claimed } from "./claim-work";
import { fastCommit } from "./fast-commit";
import { pauseRun } from "./notify-of-run";
import { failUnauthorized, mayRun } from "./starter";
import { storeWithFallback } from "./store-or-reduce";
import { storeAttempts, storeGradings } from "./store-results";
import { forgetLostCalls, type Run } from "./take-over";

export function databaseStore(db: Database, run: Run): Store {
  const { id, teamId, snapshot } = run.experiment;
  const where = { id };
  let shownWait: number | undefined;
  const recent = new RecentSamples();

  // Only the full commit knows what may still be claimed at a cap, and can read outputs under the lock.
  let canUseFastPath = true;

  // Each claim starts at the position where the last ended, since the index keeps an entry for every attempt that was
  // ever queued. After the last position it starts from 0 again, to find attempts that were put back in the queue.
  let from = 0;
  const onwards = () => sql`position >= ${from}`;
  function advance(rows: Claimed[], wanted: number) {
    from = rows.length < wanted ? 0 : Math.max(from, ...rows.map(({ position }) => position));
    return tasksOf(rows);
  }

  function noteStored(attempts: Commit["attempts"], taken: string[]) {
    for (const attempt of attempts) if (taken.includes(attempt.attemptId)) recent.add(attempt);
  }

  async function commit(given: Commit): Promise<Claim> {
    const { attempts, wanted, pauseReason, waitingUntil } = given;
    await yieldToRequests();
    const isPlain = canUseFastPath && !pauseReason && waitingUntil?.getTime() === shownWait;
    const done =
      isPlain && (await fastCommit(run, given, { whichAttempts: onwards(), atHand: recent.attemptIds }));
    if (!done) return fullCommit(given);

    const samples = recent.take(done.scores.map(({ attemptId }) => attemptId));
    const tasks = done.scores.map((score, index) => ({ ...score, sample: found(samples[index], "output") }));
    noteStored(attempts, done.taken);
    return {
      attempts: advance(done.attempts, wanted.attempts),
      gradings: tasks,
      hasMore: attempts.some(({ scores }) => scores.some(({ grade }) => grade === null)),
      stop: false,
    };
  }

  function fullCommit({ attempts, gradings, wanted, pauseReason, waitingUntil }: Commit): Promise<Claim> {
    return db.$transaction(async (tx) => {
      const { runKey, stopped, starterRole, hasCap } = await lockExperiment(tx, run.experiment.id);
      const taken = [
        ...(await storeAttempts(tx, run, attempts)),
        ...(await storeGradings(tx, run, gradings)),
      ];
      noteStored(attempts, taken);
      if (runKey !== run.key) await forgetLostCalls(tx, run, taken);

      if (pauseReason) await pauseRun(tx, run, pauseReason);
      if (waitingUntil?.getTime() !== shownWait)
        await tx.experiment.update({ where, data: { waitingUntil } });
      shownWait = waitingUntil?.getTime();

      // Check the cap after this commit's calls are counted, so that only calls in flight can take spend past it.
      const cap = hasCap ? await notifyOfCaps(tx, teamId) : null;
      canUseFastPath = cap === null;

      if (stopped || runKey !== run.key) return { attempts: [], gradings: [], stop: true };
      if (!mayRun(starterRole, run.experiment)) {
        await failUnauthorized(tx, run.experiment);
        return { attempts: [], gradings: [], stop: true };
      }

      const count = snapshot.connectionId && capBlocks(cap, "generation") ? 0 : wanted.attempts;
      return {
        attempts: advance(
          count > 0 ? await query<Claimed>(tx, claimAttemptsSql(run, count, onwards())) : [],
          count,
        ),
        gradings: await claimGradings(tx, run, wanted.gradings, cap, {
          recent,
          onRead: () => (canUseFastPath = false),
        }),
        stop: false,
      };
    });
  }

  return storeWithFallback(commit, fullCommit);
}
