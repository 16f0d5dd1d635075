import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import {
  exportScore,
  groupRecord,
  nameSeries,
  rowRecord,
  scoreSummarizer,
  sheetColumns,
  sheetRow,
  type ExportedAttempt,
  type NamedSeries,
} from "@/lib/core/experiment/results-export";
import { parseJson, stringifyJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { compareIds } from "@/lib/core/values/text";
import { downloadOf, mapBatches, writeJsonList, writeTable } from "@/lib/files/write-table";
import type { Db } from "@/lib/platform/database/client";
import { attemptsPerRead } from "../attempts/attempts-per-read";
import { readAttemptsOfCases } from "../attempts/read-attempts";
import { chunksOf } from "../chunks";
import { caseOf } from "../datasets/revisions";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { findExperimentToShow } from "../labels/hidden-labels";
import { scoresIn } from "../scores/attempt-scores";
import { describeSeries } from "../scores/series";
import { found, useCase } from "../use-case";
import { describeExperiment } from "./describe-experiment";
import { armBatches } from "./load-arm";

const resultsQuery = z.strictObject({ experimentId: id, layout: z.enum(["row", "grouped"]).default("row") });

/** Each series' summary, and the attempts in groups: one for each case, or each on its own. */
async function readResults(db: Db, experiment: PlannedExperiment, isGrouped: boolean) {
  const series = nameSeries(await describeSeries(db, experiment));
  const summarizers = series.map(scoreSummarizer);
  const caseIds: string[] = [];
  for await (const batch of armBatches(db, experiment)) {
    for (const { caseId } of batch) caseIds.push(caseId);
    summarizers.forEach(({ add }, index) => add(batch.map(({ cells }) => cells[index] ?? [])));
  }

  const cases = attemptsByCase(db, experiment, series, caseIds.sort(compareIds));
  const groups = isGrouped ? cases : flattened(cases);
  const recordOf = (attempts: ExportedAttempt[]) =>
    isGrouped ? groupRecord(attempts) : attempts.map(rowRecord)[0];

  return {
    series,
    groups,
    traces: mapBatches(groups, recordOf),
    summaries: summarizers.map(({ result }) => result()),
  };
}

export const exportResults = useCase({
  permission: "evaluation.read",
  input: resultsQuery.extend({ format: z.enum(["csv", "xlsx", "json"]) }),
  async run({ experimentId, layout, format }, context) {
    const { db } = context;
    const experiment = await findExperimentToShow(context, experimentId);
    const { status, moving, agent } = await describeExperiment(db, experiment);
    if (moving) throw invalid("The experiment is still running. Export it once it has stopped.");

    const isGrouped = layout === "grouped";
    const { series, groups, traces, summaries } = await readResults(db, experiment, isGrouped);
    const name = `${experiment.name}, ${agent.name}${isGrouped ? ", by question" : ""}`;

    if (format !== "json") {
      const columns = sheetColumns(series, isGrouped ? experiment.repetitions : null);
      return writeTable(
        name,
        format,
        columns,
        mapBatches(groups, (attempts) => sheetRow(attempts, isGrouped)),
      );
    }
    const before = `{"id":"${experiment.id}","status":"${status}","score":{"summary_scores":${stringifyJson(summaries)},"traces":`;
    return downloadOf(
      name,
      format,
      writeJsonList(before, traces, (trace) => trace, "}}"),
    );
  },
});

/** `exportResults` for the API. There are no results while the experiment runs. */
export const readTraces = useCase({
  permission: "evaluation.read",
  input: resultsQuery,
  async run({ experimentId, layout }, context) {
    const { db } = context;
    const experiment = await findExperimentToShow(context, experimentId);
    const run = await describeExperiment(db, experiment);
    return { run, results: run.moving ? null : await readResults(db, experiment, layout === "grouped") };
  },
});

/** Each attempt as a group of its own. */
async function* flattened(batches: AsyncIterable<ExportedAttempt[][]>) {
  for await (const groups of batches) yield groups.flat().map((attempt) => [attempt]);
}

async function* attemptsByCase(
  db: Db,
  experiment: PlannedExperiment,
  series: NamedSeries[],
  caseIds: string[],
): AsyncGenerator<ExportedAttempt[][]> {
  const perRead = await attemptsPerRead(db, [experiment.id]);
  for (const batch of chunksOf(caseIds, Math.ceil(perRead / experiment.repetitions))) {
    const byCase = new Map(batch.map((caseId) => [caseId, [] as ExportedAttempt[]]));
    for (const attempt of await readAttemptsOfCases(db, experiment, batch)) {
      const { id, repetition, status, latencyMs, costUsd, output, error, scores, ...stored } = attempt;
      const { input, expected } = caseOf(stored);
      const values = Object.values(input);
      byCase.get(stored.caseId)?.push({
        trace_id: id,
        question_id: stored.caseId,
        repetition,
        question: values.length === 1 ? (values[0] ?? null) : input,
        ground_truth_answer: expected,
        llm_answer: output ? parseJson(output) : undefined,
        status,
        error,
        latency_ms: latencyMs,
        cost_usd: costUsd,
        scores: scoresIn(experiment, attempt, scores).map((score, index) =>
          exportScore(found(series[index], "series"), score),
        ),
      });
    }
    yield [...byCase.values()];
  }
}
