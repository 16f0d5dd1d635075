import { ENOUGH_LABELS } from "../evaluator/judge-check";
import { describeWinRate } from "../review/preference";
import { figureSign } from "../score/scores";
import { gapCount } from "../stats/cells";
import { deltaUnit, formatDelta, formatFigure, formatSignedDelta } from "../values/format";
import { formatCount, listOf, plural } from "../values/text";
import { mayBeWorse } from "./compare-arms";
import type { ComparedSeries } from "./compared-series";
import { asCorrected, deciding } from "./deciding";

export interface Headline {
  sentence: string;
  detail: string;
}

export interface ArmNames {
  baseline: string;
  candidate: string;
}

type Difference = Pick<ComparedSeries, "estimate" | "definition" | "pairedCases" | "isEarly">;

/** As in "+4.3 points (1.5 to 7.1) on 1,319 cases". */
export function describeDifference(series: Difference): string {
  const { estimate, definition, pairedCases } = series;
  if (!estimate) return "no case has a score on both sides";

  // A run stops early when its figure happens to be large, so the interval says more than the figure.
  if (series.isEarly) {
    const [low, high, seen] = [...estimate.interval, estimate.difference].map((value) =>
      formatSignedDelta(value, definition),
    );
    return `${low} to ${high}${deltaUnit(series.definition)} (${seen} on the ${plural(pairedCases, "case")} that ran)`;
  }

  const [low, high] = estimate.interval.map((limit) => formatDelta(limit, definition));
  const difference = formatSignedDelta(estimate.difference, definition) + deltaUnit(series.definition);
  return `${difference} (${low} to ${high}) on ${plural(pairedCases, "case")}`;
}

function describeFigures({ estimate, definition, isPairwise }: ComparedSeries, names: ArmNames): string {
  if (!estimate) return "";
  if (isPairwise)
    return `${names.candidate} has a win rate of ${describeWinRate(estimate)}, with a tie as half a win.`;

  const [before, after] = [estimate.baseline, estimate.candidate].map((x) => formatFigure(x, definition));
  return `On ${definition.name}, ${names.candidate} scores ${after} and ${names.baseline} scores ${before}.`;
}

function describeDoubt(series: ComparedSeries, names: ArmNames): string {
  const { estimate, definition, casesToSettle } = series;
  if (!estimate) return "";

  const sizes = estimate.interval.map(
    (limit) => formatDelta(Math.abs(limit), definition) + deltaUnit(series.definition),
  );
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
  return `${listOf(gaps)}${estimate ? ", too many to leave out" : ""}.`;
}

/** As in "checked against 150 cases that people labelled, there is no clear difference (−7 to +7)". */
function describeCheck({ verdict, estimate, definition, people }: ComparedSeries, names: ArmNames): string {
  const [difference, low, high] = [estimate?.difference, ...(estimate?.interval ?? [])].map((value) =>
    formatSignedDelta(value ?? 0, definition),
  );
  const finding = {
    better: `${names.candidate} is better: ${difference} points`,
    worse: `${names.candidate} is worse: ${difference} points`,
    unclear: "there is no clear difference",
    incomplete: "too many outputs are missing for a verdict",
  }[verdict];
  return `against ${plural(people?.labelledCases ?? 0, "case")} that people labelled, ${finding} (${low} to ${high})`;
}

/** Adds what people's labels say of the primary judge, and leads with that where it decides. */
function withPeople(own: Headline, judge: ComparedSeries, names: ArmNames): Headline {
  const { people, estimate, definition, goesByPeople } = judge;
  const corrected = asCorrected(judge);
  if (!corrected || !people?.corrected || !estimate) {
    if (!goesByPeople) return own;
    return {
      sentence: `No verdict: ${definition.name} has no figure corrected by people`,
      detail: `That takes a model judge, and people's labels on both sides for a random sample of ${ENOUGH_LABELS} cases or more.`,
    };
  }

  const check = describeCheck(corrected, names);
  const settle = people.labelsToSettle
    ? ` About ${formatCount(people.labelsToSettle)} labelled cases in all would settle it.`
    : "";
  if (!goesByPeople)
    return { ...own, detail: `${own.detail} Checked ${check}. The judge's figure is within that.${settle}` };

  const claim = `The judge says ${formatSignedDelta(estimate.difference, definition)} points`;
  const favoured = estimate.difference > people.corrected.difference ? names.candidate : names.baseline;
  const figures = describeFigures(corrected, names) + settle;
  return people.corrected.contradictsJudge
    ? { sentence: `${claim}, but it favours ${favoured}: checked ${check}`, detail: figures }
    : { sentence: `Checked ${check}`, detail: `${claim}. ${figures}` };
}

/** The verdict in words. `series` has the primary one first. */
export function headlineOf(series: readonly ComparedSeries[], names: ArmNames): Headline {
  const [primary, ...others] = series.map(deciding);
  const own = headlineOfDeciding(primary, others, names);
  const isOutweighed =
    primary?.verdict !== "worse" && others.some((other) => other.verdict === "worse" || mayBeWorse(other));
  return series[0] && !isOutweighed ? withPeople(own, series[0], names) : own;
}

function headlineOfDeciding(
  primary: ComparedSeries | undefined,
  others: ComparedSeries[],
  names: ArmNames,
): Headline {
  if (!primary) {
    return {
      sentence: "No verdict: these experiments have no score in common",
      detail:
        "Scores compare only when they come from the same evaluator version. Grade both with the same one, or have them judged or reviewed side by side.",
    };
  }

  const difference = describeDifference(primary);
  const worse = others.filter(({ verdict }) => verdict === "worse");
  const [firstWorse] = worse;

  const state = {
    better: "It is better",
    unclear: "There is no clear difference",
    incomplete: "There is no verdict",
    worse: "It is worse",
  };
  const onPrimary = `${state[primary.verdict]} on ${primary.definition.name}: ${difference}.`;

  if (firstWorse && primary.verdict !== "worse") {
    const alsoWorse = worse.slice(1).map(({ definition }) => ` It is also worse on ${definition.name}.`);
    return {
      sentence: `${names.candidate} is worse on ${firstWorse.definition.name}: ${describeDifference(firstWorse)}`,
      detail: onPrimary + alsoWorse.join(""),
    };
  }

  const suspect = others.find(mayBeWorse);
  if (suspect && primary.verdict !== "worse") {
    return {
      sentence: `No verdict: ${names.candidate} may be worse on ${suspect.definition.name}`,
      detail: `That stands at ${describeDifference(suspect)}, but some of its scores are missing. ${onPrimary}`,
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
      if (primary.review?.isFiltered) {
        return {
          sentence: "No verdict: these cases were picked by a filter",
          detail: "They say nothing of the other cases. Review all of them, or a random sample.",
        };
      }
      return {
        sentence: `No verdict: ${primary.estimate ? "too many scores are missing" : difference}`,
        detail: describeGaps(primary, names),
      };
  }
}
