import { setTimeout as sleep } from "node:timers/promises";
import { storable } from "@/lib/core/text";
import type { Claim, Commit, Store } from "@/lib/engine/store";
import type { Database, Db } from "@/lib/platform/database/client";
import { log } from "@/lib/platform/log";
import { lockExperiment } from "../find-experiment";
import { claimAttempts, claimGradings } from "./claim-work";
import { storeAttempts, storeGradings } from "./store-results";
import { forgetLostCalls, type Run } from "./take-over";

/** Results in hand are paid for, so they are held this long while the database is away. */
const PATIENCE_SECONDS = 120;

export function databaseStore(db: Database, run: Run): Store {
  const where = { id: run.experiment.id };
  let shownWait: number | undefined;

  function commit({ attempts, gradings, wanted, pauseReason, waitingUntil }: Commit): Promise<Claim> {
    return persistently(db, async (tx) => {
      const { runKey, stopped } = await lockExperiment(tx, run.experiment.id);
      await storeAttempts(tx, run, attempts);
      await storeGradings(tx, run, gradings);
      if (runKey !== run.key) {
        await forgetLostCalls(tx, run, [
          ...attempts.map(({ attemptId }) => attemptId),
          ...gradings.map(({ scoreId }) => scoreId),
        ]);
      }

      if (pauseReason) await tx.experiment.update({ where, data: { pausedReason: storable(pauseReason) } });
      if (waitingUntil?.getTime() !== shownWait)
        await tx.experiment.update({ where, data: { waitingUntil } });
      shownWait = waitingUntil?.getTime();

      if (stopped || runKey !== run.key) return { attempts: [], gradings: [], stop: true };
      return {
        attempts: await claimAttempts(tx, run, wanted.attempts),
        gradings: await claimGradings(tx, run, wanted.gradings),
        stop: false,
      };
    });
  }

  return { commit };
}

/** A transaction that stores what was paid for, and so is tried again for as long as there is hope. */
export async function persistently<T>(db: Database, work: (tx: Db) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await db.$transaction(work);
    } catch (error) {
      if (tries === PATIENCE_SECONDS) throw error;
      if (tries === 1) log.error({ err: error }, "Results could not be stored; trying again");
      await sleep(1000);
    }
  }
}
