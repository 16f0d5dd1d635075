// Long work on the main thread is done in short turns, so that a server goes on answering meanwhile.
import { setImmediate } from "node:timers/promises";

/** A request needs some fifty turns of the event loop, and waits for one of these in each. */
const TURN_MS = 4;

/** Gives a function to await between steps. It lets other work run once a turn is up. */
export function turnTaker(): () => Promise<void> | undefined {
  let start = performance.now();
  return () =>
    performance.now() - start < TURN_MS
      ? undefined
      : setImmediate().then(() => void (start = performance.now()));
}

export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Promise<Result[]> {
  const results = [] as Result[];
  const takeTurns = turnTaker();
  for (const item of items) {
    results.push(convert(item));
    const pause = takeTurns();
    if (pause) await pause;
  }
  return results;
}
