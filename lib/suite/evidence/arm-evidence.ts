import type { Case } from "@/lib/core/case/cases";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import type { NamedArm } from "@/lib/core/compare/report";
import type { Expense } from "@/lib/core/compare/trade-off";
import { outdatedRules, withRules } from "@/lib/core/evaluator/grading-rules";
import { definitionOf, isInCode } from "@/lib/core/evaluator/schema";
import type { Definition } from "@/lib/core/score/scores";
import type { Cell } from "@/lib/core/stats/cells";
import { mean } from "@/lib/core/stats/moments";
import type { EvidenceRecord, RunSeries } from "@/lib/core/suite/upload";
import { caseHash, settingsHash } from "@/lib/files/content-hash";
import { isDone, Journal, type Slot } from "../journal/journal";
import { baselineArm, isPairwise, UNPAIRED } from "../journal/pairs";

export function definitionFor(series: RunSeries): Definition {
  return "config" in series
    ? definitionOf(series.name, series.config)
    : { ...series, min: null, max: null, passAt: null };
}

/** A hash that is equal only if two series measure in the same way, here or on the server. */
export function configHashOf(series: RunSeries): string {
  return settingsHash("config" in series ? withRules(series.config, series.rules) : definitionFor(series));
}

export function infoOf(series: RunSeries): SeriesInfo {
  const key = `${configHashOf(series)} ${series.name}`;
  return {
    key,
    definitionId: key,
    definition: definitionFor(series),
    source: "config" in series ? "judge" : "api",
    earlierRules: "config" in series ? outdatedRules(series.config, series.rules) : undefined,
    isPairwise: false,
  };
}

function cellAtSlot(slot: Slot | undefined, series: number): Cell {
  if (slot?.errorCode === "user_failed") return "errored";
  if (slot?.status === "failed" || slot?.status === "indeterminate") return "failed";
  const grade = slot?.grades[series];
  if (!grade || grade === "asked") return "missing";
  return grade.status === "graded" ? grade.value : grade.status;
}

interface Column {
  info: SeriesInfo;
  cellsOf(caseIndex: number): Cell[];
}

/** A pairwise judge's verdicts are stored with each candidate. Its baseline has the other side of each of those. */
function pairwiseColumns(journal: Journal, arm: number, series: RunSeries, at: number): Column[] {
  const { manifest } = journal;
  return manifest.arms.flatMap(({ name }, candidate) => {
    const baseline = baselineArm(manifest, candidate);
    if (baseline === undefined || (arm !== candidate && arm !== baseline)) return [];

    const info = infoOf(series);
    const key = `${info.key} ${name}`;
    const cellsOf = (index: number) =>
      journal.slotsOf(arm, index).map((own, repetition): Cell => {
        if (own?.status !== "succeeded") return cellAtSlot(own, at);
        const judged = journal.slotsOf(candidate, index)[repetition];
        const grade = judged?.grades[at];
        if (!grade || grade === "asked" || grade.comment === UNPAIRED.comment) return "missing";
        return grade.status === "graded"
          ? Number(grade.choice === (arm === baseline ? "A" : "B"))
          : grade.status;
      });
    return { info: { ...info, key, definitionId: key, judgeKey: info.key, isPairwise: true }, cellsOf };
  });
}

/** Interpolates as the database's `percentile_cont` does. */
function percentile(sorted: Float64Array, share: number): number | null {
  const place = (sorted.length - 1) * share;
  const low = sorted[Math.floor(place)];
  const high = sorted[Math.ceil(place)];
  return low === undefined || high === undefined ? null : low + (high - low) * (place % 1);
}

function expenseOf(slots: (Slot | undefined)[]): Expense {
  const answered = slots.filter((slot) => slot?.status === "succeeded") as Slot[];
  const timedOut = slots.filter((slot) => slot?.errorCode === "timeout") as Slot[];
  const latencies = Float64Array.from(
    [...answered, ...timedOut].flatMap(({ latencyMs }) => latencyMs ?? []),
  ).sort();
  const costs = answered.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    median: percentile(latencies, 0.5),
    p95: percentile(latencies, 0.95),
    costUsd: costs.length > 0 && costs.length === answered.length ? mean(costs) : null,
    timedOut: timedOut.length,
    truncated: answered.filter(({ truncated }) => truncated).length,
  };
}

/** A run's arms, in the form in which the console compares experiments. `taken` are the indexes of the cases that count. */
export function armsOf(journal: Journal, cases: Case[], taken = journal.neededCases()): NamedArm[] {
  const { arms, choice, caseCount } = journal.manifest;
  const identities = taken.map((index) => cases[index] as Case).map((item) => [item.id, caseHash(item)]);
  const earlyStop = choice.stopEarly ? { cases: taken.length, of: caseCount } : undefined;

  return arms.map(({ name, repetitions, series }, arm) => {
    const slots = taken.flatMap((index) => journal.slotsOf(arm, index));
    const columns = series.flatMap((item, at): Column[] =>
      isPairwise(item)
        ? pairwiseColumns(journal, arm, item, at)
        : [
            {
              info: infoOf(item),
              cellsOf: (index) => journal.slotsOf(arm, index).map((slot) => cellAtSlot(slot, at)),
            },
          ],
    );
    const evidence = {
      series: columns.map(({ info }) => info),
      cases: taken.map((index, at) => {
        const [caseId = "", contentHash = ""] = identities[at] ?? [];
        return { caseId, contentHash, cells: columns.map(({ cellsOf }) => cellsOf(index)) };
      }),
      earlyStop,
    };
    return {
      name,
      repetitions,
      evidence,
      expense: expenseOf(slots),
      status: slots.every(isDone) ? "finished" : "cancelled",
      unfinished: [],
    };
  });
}

/** Code that declares no scale shows only during its run whether it gives numbers. */
export function onEitherScale(series: RunSeries): RunSeries[] {
  if (!("config" in series) || !isInCode(series.config) || series.config.scale !== "boolean") return [series];
  return [series, { ...series, config: { ...series.config, scale: "number" } }];
}

/** Turns a server's experiment into an arm. A series that measures as one of the suite's does will compare with it. */
export function armFromServer(
  { series, cases, earlyStop, ...about }: EvidenceRecord,
  own: RunSeries[],
): NamedArm {
  const matches = series.map(({ name, instrument }, index) => {
    const alike = own.flatMap(onEitherScale).filter((item) => configHashOf(item) === instrument);
    const isFirst = series.findIndex((other) => other.instrument === instrument) === index;
    return alike.find((item) => item.name === name) ?? (isFirst ? alike[0] : undefined);
  });

  const infos = series.map(
    (
      { key, definitionId, definition, sourceKind, isPosted, evaluator, name, earlierRules },
      index,
    ): SeriesInfo => {
      const match = matches[index];
      if (match) return { ...infoOf(match), isPosted };
      // The suite may know an evaluator by another name than the server does. Its other versions go by that name too.
      const alias = matches.find(
        (other, at) => other && evaluator && series[at]?.evaluator?.id === evaluator.id,
      );
      return {
        key,
        definitionId,
        isPosted,
        earlierRules,
        definition: { ...definition, name: alias?.name ?? name },
        source: sourceKind,
        isPairwise: false,
      };
    },
  );
  const evidence = { series: infos, cases, earlyStop };
  return { ...about, evidence, unfinished: [] };
}
