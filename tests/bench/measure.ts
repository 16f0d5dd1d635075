import { readFileSync } from "node:fs";

export const WORKLOADS = [
  { cases: 10_000, latencyMs: 0, concurrency: 32 },
  { cases: 2000, latencyMs: 200, concurrency: 64 },
];

export const CHECKS = [{ check: "contains" }, { check: "regex", value: "q\\d+" }, { check: "json" }];

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

export const seconds = async (work) => (await milliseconds(work)) / 1000;

export const ratio = (time, other) => Number((time / other).toFixed(2));

export function percentiles(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { "median (ms)": at(0.5), "p95 (ms)": at(0.95), "slowest (ms)": at(1) };
}

/** One row with the median of each figure, from an odd number of rows. */
export function medians(rows) {
  const median = (key) => rows.map((row) => row[key]).sort((a, b) => a - b)[rows.length >> 1];
  return Object.fromEntries(Object.keys(rows[0]).map((key) => [key, median(key)]));
}

/** The most memory that a process has held so far. Linux only. */
export const peakMiB = (pid) =>
  Math.round(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);
