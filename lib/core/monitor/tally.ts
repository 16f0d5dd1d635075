// A monitor's figures for some traces, in a form that adds up. Each hour's are stored, and a page sums them.
import type { ScoreStatus } from "../experiment/attempts";
import { booleanDefinition } from "../score/scores";
import { mean, sum } from "../stats/moments";
import { summarize } from "../stats/summarize";

interface ScoreTally {
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
  waiting: number;
  /** The sum of the graded values. */
  total: number;
  /** Three numbers for each session: a hash of its id, how many of its traces passed, and how many failed. */
  sessions: number[];
}

export interface Tally {
  /** The version of the app. */
  version: string | null;
  traces: number;
  errors: number;
  /** How many of the traces have a known cost, and its sum. */
  priced: number;
  costUsd: number;
  /** How many traces took each latency, in ms to two significant digits. */
  latencies: Record<string, number>;
  /** By series id. */
  scores: Record<string, ScoreTally>;
}

export interface TalliedTrace {
  version: string | null;
  sessionHash: number | null;
  /** A trace that was graded may have stopped matching the filter since. Its scores still count. */
  matches: boolean;
  hasError: boolean;
  latencyMs: number | null;
  costUsd: number | null;
}

export interface TalliedScore {
  seriesId: string;
  status: ScoreStatus;
  number: number | null;
  passed: boolean;
}

/** Counts traces by version. */
export class TallyCounter {
  readonly #byVersion = new Map<string | null, Tally>();
  readonly #sessionPlaces = new Map<string, number>();

  get tallies(): Tally[] {
    return [...this.#byVersion.values()];
  }

  add(trace: TalliedTrace, scores: TalliedScore[]): void {
    const { version, matches, hasError, latencyMs, costUsd } = trace;
    if (!matches && scores.length === 0) return;

    const tally = this.#byVersion.get(version) ?? {
      version,
      traces: 0,
      errors: 0,
      priced: 0,
      costUsd: 0,
      latencies: {},
      scores: {},
    };
    this.#byVersion.set(version, tally);
    for (const score of scores) this.#addScore(tally, trace, score);
    if (!matches) return;

    tally.traces++;
    tally.errors += Number(hasError);
    tally.priced += Number(costUsd !== null);
    tally.costUsd += costUsd ?? 0;
    if (latencyMs === null) return;
    const rounded = Number(latencyMs.toPrecision(2));
    tally.latencies[rounded] = (tally.latencies[rounded] ?? 0) + 1;
  }

  #addScore(tally: Tally, { sessionHash, version }: TalliedTrace, score: TalliedScore): void {
    const { seriesId, status, number, passed } = score;
    const own = (tally.scores[seriesId] ??= {
      passed: 0,
      failed: 0,
      errored: 0,
      skipped: 0,
      waiting: 0,
      total: 0,
      sessions: [],
    });
    if (status !== "graded")
      return void own[status === "errored" || status === "skipped" ? status : "waiting"]++;

    own[passed ? "passed" : "failed"]++;
    own.total += number ?? 0;
    if (sessionHash === null) return;

    const key = `${seriesId} ${sessionHash} ${version}`;
    const place = this.#sessionPlaces.get(key) ?? own.sessions.push(sessionHash, 0, 0) - 3;
    this.#sessionPlaces.set(key, place);
    const index = place + (passed ? 1 : 2);
    own.sessions[index] = (own.sessions[index] ?? 0) + 1;
  }
}

const VERDICT = booleanDefinition("Passed");

/** Each session's verdicts, and each verdict that has no session, as the cases that `summarize` takes. */
function unitsOf(tallies: ScoreTally[], passed: number, failed: number): number[][] {
  const bySession = new Map<number, number[]>();
  for (const { sessions } of tallies) {
    for (let index = 0; index < sessions.length; index += 3) {
      const [hash = 0, passes = 0, fails = 0] = [sessions[index], sessions[index + 1], sessions[index + 2]];
      const verdicts = bySession.get(hash) ?? [];
      bySession.set(hash, verdicts);
      for (let count = 0; count < passes + fails; count++) verdicts.push(Number(count < passes));
      passed -= passes;
      failed -= fails;
    }
  }
  return [...bySession.values()].concat(Array(passed).fill([1]), Array(failed).fill([0]));
}

/** The pass rate of each session, and of each trace that has none. */
export function unitRates(tallies: Tally[], seriesId: string): number[] {
  const own = tallies.flatMap(({ scores }) => scores[seriesId] ?? []);
  return unitsOf(own, sum(own.map(({ passed }) => passed)), sum(own.map(({ failed }) => failed))).map(
    (verdicts) => mean(verdicts),
  );
}

export type ScoreFigures = ReturnType<typeof scoreFigures>;

/** A series' pass rate and its interval. Every session weighs the same, as does every trace that has none. */
export function scoreFigures(tallies: Tally[], seriesId: string) {
  const own = tallies.flatMap(({ scores }) => scores[seriesId] ?? []);
  const count = (key: Exclude<keyof ScoreTally, "sessions">) => sum(own.map((tally) => tally[key]));
  const passed = count("passed");
  const failed = count("failed");
  const graded = passed + failed;
  const units = unitsOf(own, passed, failed);
  const { figure, interval } = summarize(units, VERDICT);

  return {
    figure,
    interval,
    graded,
    failed,
    errored: count("errored"),
    skipped: count("skipped"),
    waiting: count("waiting"),
    units: units.length,
    mean: graded > 0 ? count("total") / graded : null,
  };
}

export type TrafficFigures = ReturnType<typeof trafficFigures>;

export function trafficFigures(tallies: Tally[]) {
  const count = (key: "traces" | "errors" | "priced" | "costUsd") => sum(tallies.map((tally) => tally[key]));
  const counts = new Map<number, number>();
  for (const [ms, traces] of tallies.flatMap(({ latencies }) => Object.entries(latencies)))
    counts.set(Number(ms), (counts.get(Number(ms)) ?? 0) + traces);

  function percentile(share: number): number | null {
    let left = share * sum([...counts.values()]);
    return [...counts].sort(([a], [b]) => a - b).find(([, traces]) => (left -= traces) <= 0)?.[0] ?? null;
  }

  return {
    traces: count("traces"),
    errors: count("errors"),
    medianMs: percentile(0.5),
    p95Ms: percentile(0.95),
    costUsd: count("priced") > 0 ? count("costUsd") : null,
    unpriced: count("traces") - count("priced"),
  };
}
