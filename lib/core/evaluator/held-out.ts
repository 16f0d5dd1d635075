// People's labels fall into two halves. A judge is written from the working half, and checked on the held-out half.
import { NIL, v5 } from "uuid";

/** Takes a case's id. It depends on nothing else, so a case is in one half for every judge and dataset. */
export function isHeldOut(unit: string): boolean {
  return parseInt(v5(unit.toWellFormed(), NIL).slice(-1), 16) % 2 === 1;
}

/** Whether a judge may have been written from a label, which then cannot check it. Times are in milliseconds. */
export function mayBeTrainingExample(
  unit: string,
  reviewedAt: number | undefined,
  learnedAt: number | undefined,
): boolean {
  return learnedAt !== undefined && (reviewedAt ?? 0) <= learnedAt && !isHeldOut(unit);
}
