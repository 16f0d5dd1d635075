// The made-up customers of the sample's bot: what they ask, and when.
import { createHash } from "node:crypto";
import { HOUR_MS } from "@/lib/core/values/time";
import { SAMPLE_CASES } from "./cases";

const DAYS = 14;
const VISITS_A_DAY = 14;
const CUSTOMERS = 120;

export interface Question {
  text: string;
  /** What a helpful answer contains. */
  wanted: string;
}

export interface Visit {
  sessionId: string;
  userId: string;
  startMs: number;
  questions: Question[];
}

/** A number from 0 up to 1 that depends only on its seed, so that every team gets the same traffic. */
export const chance = (seed: string) => createHash("md5").update(seed).digest().readUInt32BE() / 2 ** 32;

const pick = <Item>(items: readonly Item[], seed: string) =>
  items[Math.floor(chance(seed) * items.length)] as Item;

/** The dataset has none of these. Most people copy the number from their email, where it has a #. */
const ABOUT_AN_ORDER = [
  "Where is order #N?",
  "Has #N been sent yet?",
  "Any news on my order #N?",
  "I am still waiting for #N",
  "Status of order #N please",
  "What happened to order N?",
];

function questionFor(seed: string): Question {
  if (chance(`${seed} kind`) < 0.35) {
    const number = String(10_000 + Math.floor(chance(`${seed} order`) * 10_000));
    return { text: pick(ABOUT_AN_ORDER, seed).replace("N", number), wanted: number };
  }
  const { input, expected } = pick(SAMPLE_CASES, seed);
  return { text: String(input.question), wanted: String(expected) };
}

/** Two weeks of visits, the oldest first. Each day's come within two hours, and the last is over by `nowMs`. */
export function visitsUntil(nowMs: number): Visit[] {
  return Array.from({ length: DAYS * VISITS_A_DAY }, (_, index) => {
    const daysAgo = DAYS - 1 - Math.floor(index / VISITS_A_DAY);
    const opensAt = nowMs - (24 * daysAgo + 2.1) * HOUR_MS;
    const sessionId = `visit-${1001 + index}`;
    const length = pick([1, 1, 1, 1, 1, 2, 2, 3], `${sessionId} length`);
    return {
      sessionId,
      userId: `customer-${101 + Math.floor(chance(`${sessionId} customer`) * CUSTOMERS)}`,
      startMs: Math.round(
        opensAt + (((index % VISITS_A_DAY) + chance(sessionId)) / VISITS_A_DAY) * 2 * HOUR_MS,
      ),
      questions: Array.from({ length }, (_, turn) => questionFor(`${sessionId} ${turn}`)),
    };
  });
}
