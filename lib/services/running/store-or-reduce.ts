import { messageOf } from "@/lib/core/errors";
import { preview } from "@/lib/core/values/text";
import { reducedAttempts, reducedGradings } from "@/lib/engine/storable-results";
import type { Claim, Commit, Store } from "@/lib/engine/store";
import { databaseErrorIn } from "@/lib/platform/database/driver-error";
import { log } from "@/lib/platform/log";
import { retryStore } from "../retry-store";

/** The SQLSTATEs that blame the data: a bad value, a constraint, no memory, a limit or a trigger. */
const DATA_FAULT = /^(22|23|53200|54|P0)/;

/** Why the database refused the data, or undefined if it may accept it later. */
function refusalIn(error: unknown): string | undefined {
  // A string was too long, or a value was nested too deeply.
  if (error instanceof RangeError) return error.message;

  const { originalCode = "", originalMessage = "" } = databaseErrorIn(error);
  return DATA_FAULT.test(originalCode) ? preview(originalMessage) : undefined;
}

/** The database's own error message, without Prisma's wrapping. */
export function storeFailureOf(error: unknown): string {
  return preview(databaseErrorIn(error).originalMessage ?? messageOf(error));
}

/** Stores one paid result or, if the database refuses it, the largest reduced version that it accepts. */
export async function storeOrReduce<Result>(
  whole: Result,
  lesser: (whole: Result, reason: string) => Result[],
  store: (result: Result) => Promise<unknown>,
): Promise<void> {
  const tryToStore = (result: Result) =>
    retryStore(() =>
      store(result).then(
        () => undefined,
        (error: unknown) => refusalIn(error) ?? Promise.reject(error),
      ),
    );

  const reason = await tryToStore(whole);
  if (reason === undefined) return;

  log.error({ reason }, "A result could not be stored whole");
  for (const result of lesser(whole, reason)) if ((await tryToStore(result)) === undefined) return;
  throw new Error(reason);
}

/**
 * A store that, where a commit fails, stores each result alone through `commitInFull`, so that one which the database
 * refuses does not lose the others.
 */
export function storeWithFallback(commit: Store["commit"], commitInFull = commit): Store {
  async function commitOneByOne({ attempts, gradings, ...rest }: Commit): Promise<Claim> {
    const empty = { ...rest, attempts: [], gradings: [] };
    const storeOnly = (results: Partial<Commit>) =>
      commitInFull({ ...empty, ...results, wanted: { attempts: 0, gradings: [] } });

    for (const attempt of attempts)
      await storeOrReduce(attempt, reducedAttempts, (one) => storeOnly({ attempts: [one] }));
    for (const grading of gradings)
      await storeOrReduce(grading, reducedGradings, (one) => storeOnly({ gradings: [one] }));
    return retryStore(() => commit(empty));
  }

  return {
    commit: (given) =>
      commit(given).catch((error: unknown) => {
        log.warn({ reason: storeFailureOf(error) }, "A commit failed, so its results are stored one by one");
        return commitOneByOne(given);
      }),
  };
}
