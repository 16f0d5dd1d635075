import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Verdict } from "@/lib/core/compare/compare-series";
import type { NamedArm } from "@/lib/core/compare/report";
import { traitsOf } from "@/lib/core/evaluator/schema";
import type { AttemptStatus } from "@/lib/core/experiment/attempts";
import { figureOf, isRate } from "@/lib/core/score/scores";
import { addCosts } from "@/lib/core/spend/spend";
import { endingOf, isGraded } from "@/lib/core/stats/cells";
import type { Interval } from "@/lib/core/stats/intervals";
import { mean, sum } from "@/lib/core/stats/moments";
import { reliabilityOf } from "@/lib/core/stats/reliability";
import { valueAtPath } from "@/lib/core/values/json-path";
import type { GatedRun } from "../evidence/apply-gate";
import { Journal, type Slot } from "../journal/journal";

export const HISTORY_FILE = "assay-history.jsonl";

function countsOf(slots: (Slot | undefined)[], needed: number) {
  const count = (status: AttemptStatus) => slots.filter((slot) => slot && endingOf(slot) === status).length;
  return {
    total: slots.length,
    succeeded: count("succeeded"),
    failed: count("failed"),
    indeterminate: count("indeterminate"),
    reused: slots.filter((slot) => slot?.isReused).length,
    notNeeded: slots.length - needed,
  };
}

function userFigures(slots: (Slot | undefined)[], spent = addCosts([])) {
  return {
    ...spent,
    failed: slots.filter((slot) => slot?.errorCode === "user_failed").length,
    latencyMs: sum(slots.map((slot) => slot?.userMs ?? 0)),
  };
}

/** Unknown unless every attempt that has an output gave its count. */
function tokensOf(slots: (Slot | undefined)[]) {
  const total = (key: "inputTokens" | "outputTokens") =>
    slots.some((slot) => slot?.status === "succeeded" && slot[key] === null)
      ? null
      : sum(slots.map((slot) => slot?.[key] ?? 0));
  return { input: total("inputTokens"), output: total("outputTokens") };
}

export function resultOf(
  { arms, summaries, comparisons, checks, outcome }: GatedRun,
  { manifest, slots, spent, userSpent, hasStoppedEarly }: Journal,
) {
  const { suite, gitSha, transport, caseCount } = manifest;
  return {
    format: "assay.result/v1",
    suite,
    gitSha,
    transport,
    stoppedEarly: hasStoppedEarly ? { cases: arms[0]?.evidence.cases.length ?? 0 } : null,
    experiments: arms.map(({ name, repetitions, expense, evidence }, arm) => ({
      agent: name,
      cases: caseCount,
      repetitions,
      attempts: countsOf(slots[arm] ?? [], evidence.cases.length * repetitions),
      ...(manifest.arms[arm]?.settings.user
        ? { simulatedUser: userFigures(slots[arm] ?? [], userSpent[arm]) }
        : {}),
      truncated: expense.truncated,
      timedOut: expense.timedOut,
      tokens: tokensOf(slots[arm] ?? []),
      latencyMs: { median: expense.median, p95: expense.p95 },
      scores: (summaries[arm] ?? []).map(({ definition, cells, figure, interval, mean, coverage }) => {
        const reliability = reliabilityOf(cells, definition);
        const once = isRate(definition) && figure !== null ? [figure] : [];
        return {
          name: definition.name,
          mean: figure,
          interval,
          meanScore: mean,
          graded: coverage.graded,
          errored: coverage.errored,
          missing: coverage.failed + coverage.missing,
          skipped: coverage.skipped,
          passAtK: reliability?.byK.map((at) => at.passAtK) ?? once,
          passAllK: reliability?.byK.map((at) => at.passAllK) ?? once,
        };
      }),
    })),
    comparisons: comparisons.flatMap(({ baseline, report }) =>
      report.contests.flatMap(({ name: candidate, series }) => {
        const about = { baseline: baseline.name, candidate };
        const none = {
          ...about,
          score: null as string | null,
          pairedCases: 0,
          improved: 0,
          regressed: 0,
          difference: null as number | null,
          interval: null as Interval | null,
        };
        if (series.length === 0) return { ...none, verdict: "incomplete" as Verdict };
        return series.map(({ definition, pairedCases, improved, regressed, estimate, verdict }) => ({
          ...none,
          score: definition.name,
          pairedCases,
          improved,
          regressed,
          difference: estimate?.difference ?? null,
          interval: estimate?.interval ?? null,
          verdict,
        }));
      }),
    ),
    spent,
    gate: { outcome, checks },
  };
}

/** Writes one history line for a run, however often it is resumed to the same result. */
export function recordHistory(file: string, judged: GatedRun, journal: Journal): void {
  const { createdAt, uncommitted, arms } = journal.manifest;
  const { experiments, gate, format: _, ...result } = resultOf(judged, journal);
  const run = runKeyOf(journal);
  const earlier = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (earlier.includes(run)) return;

  const meanOf = (values: number[]) => (values.length > 0 ? mean(values) : null);
  const needed = journal.neededCases();
  const records = experiments.map((experiment, arm) => {
    const { evidence } = judged.arms[arm] as NamedArm;
    const byCase = evidence.cases.map(({ caseId: id, cells }, index) => {
      const slots = journal.slotsOf(arm, needed[index] ?? index);
      const scores = evidence.series.map(({ definition }, at) => [
        definition.name,
        meanOf(cells[at]?.filter(isGraded).map((cell) => figureOf(cell, definition)) ?? []),
      ]);
      return {
        id,
        scores: Object.fromEntries(scores),
        latencyMs: meanOf(slots.flatMap((slot) => slot?.latencyMs ?? [])),
        tokens: tokensOf(slots),
      };
    });
    return { ...experiment, model: valueAtPath(arms[arm]?.settings ?? null, "model.model") ?? null, byCase };
  });
  const judges = arms.flatMap(({ series }) =>
    series.flatMap((item) => ("config" in item && traitsOf(item.config).model) || []),
  );

  const line = {
    format: "assay.history/v1",
    run,
    createdAt,
    dirty: uncommitted !== null,
    ...result,
    judgeModels: [...new Set(judges)],
    outcome: gate.outcome,
    experiments: records,
  };
  appendFileSync(file, `${earlier === "" || earlier.endsWith("\n") ? "" : "\n"}${JSON.stringify(line)}\n`);
}

/** A key for exactly these results. A retry changes it. */
export function runKeyOf({ manifest, size }: Journal): string {
  return `${manifest.id}-${size}`;
}
