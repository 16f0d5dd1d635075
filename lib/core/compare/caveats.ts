import { judgeWarning } from "../evaluator/judge-check";
import { gapCount } from "../stats/cells";
import { listOf, plural, quote } from "../values/text";
import { sourceOf, type SeriesInfo } from "./arm";
import type { Comparison } from "./compare-arms";
import type { ComparedSeries } from "./compared-series";
import { deciding } from "./deciding";

export interface ArmFacts {
  name: string;
  status: string;
  repetitions: number;
  /** The experiment belongs to a review, so no evaluator can be added to it. */
  isFromReview?: boolean;
  /** Extra caveats about this arm. */
  notes?: string[];
  /** The evaluator versions whose later passes are not done, and so are left out. */
  unfinished: { id: string; name: string }[];
}

const SIDES = ["baseline", "candidate"] as const;

type Arms = Record<(typeof SIDES)[number], ArmFacts>;

/** A check of a judge asks people the judge's own question, so several series may have one name. */
function nameAmong(all: SeriesInfo[], { definition: { name }, review }: SeriesInfo): string {
  const isShared = all.filter(({ definition }) => definition.name === name).length > 1;
  return review && isShared ? `${name} by people in ${quote(review.name)}` : name;
}

function seriesCaveats(arms: Arms, series: ComparedSeries[], isHeadline: boolean): string[] {
  return series.flatMap((item, index) => {
    const { coverage, review, judgeCheck, earlierRules, goesByPeople } = item;
    const name = nameAmong(series, item);
    const { verdict } = deciding(item);
    const gaps = SIDES.filter((side) => gapCount(coverage[side]) > 0).map(
      (side) => `${arms[side].name} lacks ${plural(gapCount(coverage[side]), "score")}`,
    );
    const isSaid = isHeadline && index === 0 && verdict === "incomplete";
    const doubt = !goesByPeople && judgeWarning(judgeCheck);

    return [
      !isHeadline && index > 0 && verdict === "worse" && `${arms.candidate.name} is worse on ${name}.`,
      review?.isOpen && !review.isFiltered && `${name} is provisional, since its review is still open.`,
      !review?.isOpen && !isSaid && gaps.length > 0 && `On ${name}, ${listOf(gaps)}.`,
      earlierRules !== undefined && `${name} was graded by earlier rules, which may have given other scores.`,
      doubt && `${name} comes from a judge that ${doubt.clause}`,
    ].filter((caveat) => typeof caveat === "string");
  });
}

function pairingCaveats(
  { baseline, candidate }: Arms,
  { revised, onlyBaseline, onlyCandidate }: Comparison["unmatched"],
): string[] {
  const unpaired = [
    revised > 0 && `${plural(revised, "case")} changed between ${baseline.name} and ${candidate.name}`,
    onlyBaseline > 0 && `${plural(onlyBaseline, "case")} that ${candidate.name} did not run`,
    onlyCandidate > 0 && `${plural(onlyCandidate, "case")} that ${baseline.name} did not run`,
  ].filter((part) => part !== false);
  const fewer = Math.min(baseline.repetitions, candidate.repetitions);

  return [
    unpaired.length > 0 && `Left out of the scores, though not of cost and time: ${listOf(unpaired)}.`,
    baseline.repetitions !== candidate.repetitions &&
      `${baseline.name} has ${plural(baseline.repetitions, "repetition")} and ${candidate.name} has ${candidate.repetitions}, so only ${fewer} of each case ${fewer === 1 ? "counts" : "count"}.`,
  ].filter((caveat) => caveat !== false);
}

function unsharedCaveats(arms: Arms, { unshared, series }: Comparison): string[] {
  const twinOf = (info: SeriesInfo, among: SeriesInfo[]) =>
    info.evaluator && among.find(({ evaluator }) => evaluator?.id === info.evaluator?.id);

  return SIDES.flatMap((side, index) =>
    // An evaluator version that only one side has needs no caveat if both sides share another version.
    unshared[side]
      .filter((info) => !twinOf(info, series))
      .flatMap((info) => {
        const twin = twinOf(info, unshared[SIDES[1 - index] ?? side]);
        const { review, definition } = info;
        const hasNamesake = series.some((other) => other.review && other.definition.name === definition.name);
        const source =
          review && hasNamesake ? `people, in ${quote(review.name)}` : sourceOf(info).toLowerCase();
        if (!twin)
          return `Not compared, since only ${arms[side].name} has it: ${definition.name} (${source}).`;
        if (twin.evaluator?.versionId === info.evaluator?.versionId)
          return `${info.evaluator?.name} is not compared: its rules changed between the two gradings.`;
        return side === "baseline"
          ? `${info.evaluator?.name} is not compared: version ${info.evaluator?.version} graded ${arms.baseline.name}, and version ${twin.evaluator?.version} graded ${arms.candidate.name}.`
          : [];
      }),
  );
}

/** Whatever weakens a verdict or was left out of it. `isHeadline` says that this candidate's own headline is shown. */
export function caveatsOf(arms: Arms, comparison: Comparison, isHeadline: boolean): string[] {
  const stopped = Object.values(arms).filter(
    ({ status, unfinished }) => unfinished.length === 0 && (status === "paused" || status === "cancelled"),
  );

  return [
    ...stopped.map(({ name, status }) => `${name} was ${status} before it finished.`),
    ...Object.values(arms).flatMap(({ name, unfinished }) =>
      unfinished.map((pass) => `A pass over ${name} with ${pass.name} is not done, and is left out.`),
    ),
    ...Object.values(arms).flatMap(({ notes = [] }) => notes),
    ...seriesCaveats(arms, comparison.series, isHeadline),
    ...pairingCaveats(arms, comparison.unmatched),
    ...(comparison.series.length > 0 ? unsharedCaveats(arms, comparison) : []),
  ];
}
