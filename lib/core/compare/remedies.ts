import { hasSeries, type Arm, type SeriesInfo } from "./arm";
import type { ArmFacts } from "./caveats";
import { isCutOff, toGradeAgain } from "./earlier-rules";

/** A grading pass that would fill in what an arm lacks. */
export interface Remedy {
  /** The arm's index, where 0 is the baseline. */
  arm: number;
  evaluatorVersionId: string;
  label: string;
}

type Side = ArmFacts & { evidence: Arm };

const isUnderWay = ({ unfinished }: Side, versionId: string | undefined) =>
  unfinished.some(({ id }) => id === versionId);

/** The indexes of the arms that can be graded again under the current rules at no cost. */
export function freeUpdates(arms: Side[]): number[] {
  return arms.flatMap((arm, index) =>
    toGradeAgain(arm.evidence).some(
      ({ isFree, evaluator }) => isFree && !isUnderWay(arm, evaluator?.versionId),
    )
      ? index
      : [],
  );
}

export function remediesFor(arms: Side[], primary: SeriesInfo | undefined): Remedy[] {
  const wanted = primary?.isPairwise ? undefined : primary?.evaluator;
  const all = arms.map(({ evidence }) => evidence);

  return arms.flatMap((arm, index) => {
    const who = index === 0 ? "the baseline" : arm.name;
    const hasVersion = arm.evidence.series.some(
      ({ evaluator }) => evaluator?.versionId === wanted?.versionId,
    );
    const lacking = wanted && !hasVersion && !hasSeries(arm.evidence, primary?.key) ? [wanted] : [];
    const paid = toGradeAgain(arm.evidence).filter((info) => !info.isFree && isCutOff(info, all));

    const remedy = (evaluatorVersionId: string, label: string) => ({ arm: index, evaluatorVersionId, label });
    return [
      ...lacking.map(({ versionId, version }) => remedy(versionId, `Grade ${who} with version ${version}`)),
      ...paid.flatMap(({ evaluator }) =>
        evaluator ? remedy(evaluator.versionId, `Grade ${who} again with ${evaluator.name}`) : [],
      ),
    ].filter(({ evaluatorVersionId }) => !arm.isFromReview && !isUnderWay(arm, evaluatorVersionId));
  });
}
