import type { ComparisonRecord } from "@/lib/core/compare/api";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import { figuresOf } from "@/lib/core/compare/case-pair";
import { CASE_COMPARATORS, compareCases } from "@/lib/core/compare/compare-cases";
import type { ComparedSeries } from "@/lib/core/compare/compared-series";
import { markdownOf, escapeMarkdown } from "@/lib/core/compare/markdown";
import { pairQuery } from "@/lib/core/compare/schema";
import { AppError, invalid } from "@/lib/core/errors";
import { generationStatusOf } from "@/lib/core/experiment/api";
import { seriesRecord } from "@/lib/core/score/api";
import { isRate } from "@/lib/core/score/scores";
import { isGraded } from "@/lib/core/stats/cells";
import { findExperiment } from "../experiments/find-experiment";
import { describeExperiment } from "../results/describe-experiment";
import { useCase, type Context } from "../use-case";
import { describeComparison } from "./compare-experiments";
import { primaryPassId, type LoadedComparison } from "./load-comparison";

function aggregateOf(series: ComparedSeries): ComparisonRecord["aggregates"][number] {
  const {
    definition,
    summaries: { baseline, candidate },
    estimate,
  } = series;
  const when = (holds: boolean, value: number | null) => (holds ? value : null);
  return {
    ...seriesRecord(series),
    difference: estimate?.difference ?? null,
    interval: estimate?.interval ?? null,
    verdict: series.verdict,
    count: series.pairedCases,
    baselineMean: baseline.mean,
    candidateMean: candidate.mean,
    baselineTrueRate: when(definition.type === "boolean", baseline.mean),
    candidateTrueRate: when(definition.type === "boolean", candidate.mean),
    baselinePassRate: when(isRate(definition), baseline.figure),
    candidatePassRate: when(isRate(definition), candidate.figure),
    regressions: series.regressed,
    improvements: series.improved,
    coverage: series.coverage,
  };
}

function casesOf({ baseline, focus, primary }: LoadedComparison) {
  const cases = compareCases(baseline.evidence, focus.evidence, primary).sort(CASE_COMPARATORS.regressions);
  let excludedFromQuality = 0;
  let unmatchedRepetitions = 0;

  const rows = cases.map(({ caseId, change, mismatch, isFlaky, cells, ...sides }) => {
    const [before = 0, after = 0] = [sides.baseline, sides.candidate].map(
      (side) => side?.attemptIds.length ?? 0,
    );
    const paired = mismatch ? 0 : Math.min(before, after);
    unmatchedRepetitions += before + after - 2 * paired;
    if (!mismatch)
      excludedFromQuality +=
        paired - cells[0].filter((cell, index) => isGraded(cell) && isGraded(cells[1][index])).length;

    const figures = !mismatch && primary ? figuresOf(cells, primary.definition) : null;
    return {
      caseId,
      verdict: change,
      unmatched: mismatch ?? null,
      flaky: isFlaky,
      baseline: figures?.[0] ?? null,
      candidate: figures?.[1] ?? null,
    };
  });
  return { rows, counts: { excludedFromQuality, unmatchedRepetitions } };
}

function summaryFigures(primary?: ComparedSeries) {
  const corrected = primary?.people?.corrected;
  return {
    corrected: corrected
      ? {
          difference: corrected.difference,
          interval: corrected.interval,
          verdict: corrected.verdict,
          labelledCases: corrected.labelledCases,
        }
      : null,
    difference: primary?.estimate?.difference ?? null,
    interval: primary?.estimate?.interval ?? null,
    pairedScoredCases: primary?.pairedCases ?? 0,
    improved: primary?.improved ?? 0,
    regressed: primary?.regressed ?? 0,
    casesToSettle: primary?.casesToSettle ?? null,
  };
}

/** The reply when the requested evidence is in neither experiment. */
function noEvidenceRecord(reason: string): Omit<ComparisonRecord, "experimentId" | "baselineId"> {
  const headline = { sentence: "No verdict: that evidence is not there", detail: reason };
  return {
    comparability: { compatible: false, reasons: [reason] },
    primary: null,
    summary: {
      ...summaryFigures(),
      verdict: "incomplete",
      headline,
      caveats: [],
      excludedFromQuality: 0,
      unmatchedRepetitions: 0,
    },
    aggregates: [],
    rows: [],
    markdown: `### ${headline.sentence}\n\n${escapeMarkdown(reason)}\n`,
  };
}

async function checkCompleted({ db, teamId }: Context, id: string, field: string): Promise<void> {
  const { status, progress, archived } = await describeExperiment(db, await findExperiment(db, teamId, id));
  const stage = archived ? "archived" : generationStatusOf(status, progress);
  if (stage !== "completed")
    throw invalid(
      `A comparison needs two completed, unarchived experiments, and this one is ${stage}.`,
      field,
    );
}

/** The comparison of two experiments, as the API gives it. */
export const getComparisonRecord = useCase({
  permission: "evaluation.read",
  input: pairQuery,
  async run(
    {
      experimentId,
      baseline: baselineId,
      baselinePassId,
      candidatePassId,
      definitionId,
      corrected,
      ...selector
    },
    context,
  ): Promise<ComparisonRecord> {
    await checkCompleted(context, experimentId, "experimentId");
    await checkCompleted(context, baselineId, "baseline");
    const ids = { experimentId, baselineId };
    const passIds = [baselinePassId, candidatePassId];
    const select = { ...selector, primaryDefinitionId: selector.primaryDefinitionId ?? definitionId };

    const described = await describeComparison(context, {
      baselineId,
      candidateIds: [experimentId],
      select,
      corrected,
      passIds: passIds.filter((id) => id !== undefined),
    }).catch((error: unknown) => {
      if (error instanceof AppError && error.field === "primary") return error;
      throw error;
    });
    if (described instanceof AppError) return { ...ids, ...noEvidenceRecord(described.message) };
    if (!described.stopped)
      throw invalid("Grading has not finished. Wait for the summary's counters to reach 0.");

    const { loaded, report } = described.stopped;
    const isCounted = (passId: string | undefined, side: number) =>
      !passId || loaded.all[side]?.evidence.series.some(({ evaluator }) => evaluator?.passId === passId);
    if (!passIds.every(isCounted))
      return { ...ids, ...noEvidenceRecord("That pass is not one of its experiment's.") };

    const { verdict, headline, caveats, contests } = report;
    const series = contests[0]?.series ?? [];
    const [first] = series;
    const { rows, counts } = casesOf(loaded);
    const isWanted = (info: SeriesInfo) =>
      !definitionId ||
      (info.definitionId === definitionId && info.source === (selector.sourceKind ?? info.source));

    return {
      ...ids,
      comparability: { compatible: !!first, reasons: first ? [] : [headline.detail] },
      primary: loaded.primary
        ? {
            ...seriesRecord(loaded.primary),
            definition: loaded.primary.definition,
            passId: primaryPassId(loaded, loaded.focus) ?? null,
            baselinePassId: primaryPassId(loaded, loaded.baseline) ?? null,
          }
        : null,
      summary: { ...summaryFigures(first), verdict, headline, caveats, ...counts },
      aggregates: series.filter(isWanted).map(aggregateOf),
      rows,
      markdown: markdownOf(loaded.baseline.name, report),
    };
  },
});
