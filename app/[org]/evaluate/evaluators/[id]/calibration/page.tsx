import { UserCheck } from "lucide-react";
import { QuestionSelect, SendToReview } from "@/components/evaluators/calibration-controls";
import { CalibrationReport } from "@/components/evaluators/calibration-report";
import { Disagreements } from "@/components/evaluators/disagreements";
import { ImproveJudge } from "@/components/evaluators/improve/improve-judge";
import { VersionSelect } from "@/components/evaluators/version-select";
import { HiddenLabelsNote } from "@/components/reviews/hidden-labels-note";
import { Allowed } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyCard } from "@/components/ui/empty-state";
import { isPairwiseJudge, traitsOf } from "@/lib/core/evaluator/schema";
import { can } from "@/lib/core/people/permissions";
import { quote } from "@/lib/core/values/text";
import { getCalibration } from "@/lib/services/calibration/get-calibration";
import { getJudgeTrial } from "@/lib/services/calibration/judge-trials";
import { openEvaluator, type EvaluatorPageProps } from "../open-evaluator";

export default async function Calibration(props: EvaluatorPageProps) {
  const { read, paths, viewer, evaluator, shown, page } = await openEvaluator(props);
  const report = await read(getCalibration, { evaluatorVersionId: shown.id, page });
  const { total, unreadable, split, passes, monitors, reviews, questions } = report;
  const [review] = reviews;
  const { criteria } = traitsOf(shown.config);
  const trials =
    criteria && can(viewer.role, "evaluation.manage")
      ? await read(getJudgeTrial, { evaluatorVersionId: shown.id })
      : null;
  const canTry = !!trials && trials.labelled.working + trials.labelled.heldOut > 0;

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <VersionSelect versions={evaluator.versions} shown={shown.number} />
        <Allowed to="review.manage">
          {questions.length > 1 && !isPairwiseJudge(shown.config) && (
            <QuestionSelect evaluator={evaluator} questions={questions} />
          )}
          <div className="lg:ml-auto">
            <SendToReview passes={passes} monitors={monitors} />
          </div>
        </Allowed>
      </div>

      <HiddenLabelsNote scenarios={report.hiddenScenarios} />
      {total + unreadable + split > 0 ? (
        <CalibrationReport report={report} paths={paths} />
      ) : (
        <EmptyCard
          icon={<UserCheck />}
          title={`Version ${shown.number} has not been checked against people`}
          action={review && <ButtonLink href={paths.review(review.id)}>Open the review</ButtonLink>}
        >
          {canTry
            ? "People have labelled outputs that can check it. Try it on them below."
            : review
              ? `Agreement shows here once ${quote(review.name)} has labels.`
              : !can(viewer.role, "review.manage")
                ? "An editor can send a random sample of what it has graded to a review."
                : passes.length + monitors.length > 0
                  ? "Send a random sample of what it has graded to a review. Reviewers do not see its verdicts."
                  : "Have it grade an experiment, or a monitor's traces, first. Then people can label a sample of the same outputs."}
        </EmptyCard>
      )}
      {criteria && canTry ? (
        <ImproveJudge
          key={shown.id}
          {...{ report, trials }}
          judge={{
            evaluatorId: evaluator.id,
            versionId: shown.id,
            rubric: criteria.rubric ?? "",
            examples: criteria.examples ?? [],
          }}
        />
      ) : (
        <Disagreements report={report} />
      )}
    </>
  );
}
