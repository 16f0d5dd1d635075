import { formatDelta, formatFigure, formatSignedDelta } from "../format";
import { figureSign, isRate } from "../scores";
import { gapCount } from "../stats/cells";
import { formatCount, listOf, plural } from "../text";
import type { ComparedSeries } from "./compare-arms";

export interface Headline {
  sentence: string;
  detail: string;
}

export interface ArmNames {
  baseline: string;
  candidate: string;
}

const unitOf = ({ definition }: ComparedSeries) => (isRate(definition) ? " points" : "");

/** As in "+4.3 points (1.5 to 7.1) on 1,319 cases". */
function describeDifference(series: ComparedSeries): string {
  const { estimate, definition, pairedCases } = series;
  if (!estimate) return "no case has a score on both sides";

  const [low, high] = estimate.interval.map((limit) => formatDelta(limit, definition));
  const difference = formatSignedDelta(estimate.difference, definition) + unitOf(series);
  return `${difference} (${low} to ${high}) on ${plural(pairedCases, "case")}`;
}

function describeFigures({ estimate, definition }: ComparedSeries, names: ArmNames): string {
  if (!estimate) return "";
  const [before, after] = [estimate.baseline, estimate.candidate].map((x) => formatFigure(x, definition));
  return `On ${definition.name}, ${names.candidate} scores ${after} and ${names.baseline} scores ${before}.`;
}

function describeDoubt(series: ComparedSeries, names: ArmNames): string {
  const { estimate, definition, casesToSettle } = series;
  if (!estimate) return "";

  const sizes = estimate.interval.map((limit) => formatDelta(Math.abs(limit), definition) + unitOf(series));
  const [loss, gain] = figureSign(definition) === 1 ? sizes : sizes.reverse();
  const settle =
    casesToSettle === null
      ? "More cases would narrow that."
      : `About ${formatCount(casesToSettle)} cases in all would settle a difference of this size.`;
  return `${names.candidate} could be up to ${loss} worse or ${gain} better than ${names.baseline}. ${settle}`;
}

function describeGaps({ coverage, estimate }: ComparedSeries, names: ArmNames): string {
  const gaps = (["candidate", "baseline"] as const)
    .filter((side) => gapCount(coverage[side]) > 0)
    .map((side) => `${names[side]} lacks ${plural(gapCount(coverage[side]), "score")}`);
  if (gaps.length === 0) return "The two experiments have no graded case in common.";
  return `${listOf(gaps)}${estimate ? ", enough to change the answer" : ""}.`;
}

/** The verdict in words. `series` has the primary one first. */
export function headlineOf([primary, ...others]: readonly ComparedSeries[], names: ArmNames): Headline {
  if (!primary) {
    return {
      sentence: "No verdict: these experiments have no score in common",
      detail:
        "Scores compare only when they come from the same evaluator version. Launch both with the same one.",
    };
  }

  const difference = describeDifference(primary);
  const worse = others.filter(({ verdict }) => verdict === "worse");
  const [firstWorse] = worse;

  if (firstWorse && primary.verdict !== "worse") {
    const state = {
      better: "It is better",
      unclear: "There is no clear difference",
      incomplete: "There is no verdict",
    };
    const alsoWorse = worse.slice(1).map(({ definition }) => ` It is also worse on ${definition.name}.`);
    return {
      sentence: `${names.candidate} is worse on ${firstWorse.definition.name}: ${describeDifference(firstWorse)}`,
      detail: `${state[primary.verdict]} on ${primary.definition.name}: ${difference}.${alsoWorse.join("")}`,
    };
  }

  switch (primary.verdict) {
    case "better":
    case "worse":
      return {
        sentence: `${names.candidate} is ${primary.verdict}: ${difference}`,
        detail: describeFigures(primary, names),
      };
    case "unclear":
      return { sentence: `No clear difference: ${difference}`, detail: describeDoubt(primary, names) };
    case "incomplete":
      return {
        sentence: `No verdict: ${primary.estimate ? "too many scores are missing" : difference}`,
        detail: describeGaps(primary, names),
      };
  }
}
