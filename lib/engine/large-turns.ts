// Each step on a reply of many megabytes takes tenths of a second, and many such replies can come at once. They take
// turns, with a pause after each step in which the process does its other work.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { shared } from "./shared";

/** In characters or bytes. */
const LARGE = 2 * 2 ** 20;

const LONGEST_PAUSE_MS = 200;

/** A step that takes longer is waiting, as for a database that is down, and must not hold up the others. */
const LONGEST_TURN_MS = 5000;

/** A reply takes several times the memory once it is read, so the later steps go first. */
const STEPS = ["store", "grade", "read"] as const;

type Step = (typeof STEPS)[number];

const line = shared("large turns", () => ({ isBusy: false, waiting: [] as { step: Step; begin(): void }[] }));

async function passOn(start: number): Promise<void> {
  // The step's caller goes on with the result before the pause begins.
  await setImmediate();
  await sleep(Math.min(LONGEST_PAUSE_MS, (performance.now() - start) / 2));
  const [next] = line.waiting.sort((a, b) => STEPS.indexOf(a.step) - STEPS.indexOf(b.step)).splice(0, 1);
  if (next) next.begin();
  else line.isBusy = false;
}

/** Does a step on something of this size in its turn. A small one does not wait. */
export function inTurn<Result>(
  step: Step,
  size: number,
  work: () => Result | Promise<Result>,
): Result | Promise<Result> {
  if (size < LARGE) return work();
  const turn = line.isBusy
    ? new Promise<void>((begin) => line.waiting.push({ step, begin }))
    : Promise.resolve();
  line.isBusy = true;
  return turn.then(async () => {
    const start = performance.now();
    let passing: Promise<void> | undefined;
    const end = () => void (passing ??= passOn(start));
    const timer = setTimeout(end, LONGEST_TURN_MS);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      end();
    }
  });
}
