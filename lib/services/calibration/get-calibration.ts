import { calibrate, categoriesOf } from "@/lib/core/evaluator/calibration";
import { isHeldOut } from "@/lib/core/evaluator/held-out";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { id, pageQuery } from "@/lib/core/values/schemas";
import { PAGE_SIZE, slicePage } from "@/lib/core/web/paging";
import { withPreviews } from "../attempts/previews";
import { isUnseenBy, judgementsOf } from "../evaluators/agreement/judgements";
import { sourcesForQuestion, questionNameFor, labelSources } from "../evaluators/agreement/label-sources";
import { keyOf } from "../evaluators/agreement/labelled-outputs";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { monitorsUsing } from "../evaluators/monitors-using";
import { evaluatorConfigOf } from "../evaluators/versions";
import { experimentChoice, WITH_NAMES } from "../experiments/list-finished";
import { hiddenFrom } from "../labels/hidden-labels";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

/** Compares an evaluator version with people, on the outputs that both have judged. */
export const getCalibration = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ evaluatorVersionId: id }),
  async run({ evaluatorVersionId, page }, context) {
    const { db, teamId } = context;
    const version = await findEvaluatorVersion(db, teamId, evaluatorVersionId);
    const definition = plainDefinition(version.definition);
    const possible = await labelSources(db, evaluatorVersionId, definition);
    const { question } = version.evaluator;
    const sources = sourcesForQuestion(possible, question);

    const judgements = await judgementsOf(db, version, sources, hiddenFrom(context));
    const fair = judgements.filter(isUnseenBy(version));
    const all = judgements.filter(({ people, evaluator }) => people && evaluator && people !== evaluator);
    // Whoever reads a disagreement may write the next rubric from it.
    const { criteria } = traitsOf(evaluatorConfigOf(version));
    const disagreements = all.filter(({ unit }) => !criteria || !isHeldOut(unit));
    const reviews = [...sources.map(({ review }) => review), ...judgements.flatMap((item) => item.reviews)];

    const passes = await db.gradingPass.findMany({
      where: {
        evaluatorVersionId,
        archivedAt: null,
        series: { experiment: { finishedAt: { not: null }, archivedAt: null } },
      },
      include: { series: { include: { experiment: { include: WITH_NAMES } } } },
      orderBy: NEWEST_FIRST,
      take: PAGE_SIZE,
    });

    return {
      ...calibrate(fair, categoriesOf(definition)),
      /** How many labelled outputs are left out, since the version may have been written from them. */
      taught: judgements.length - fair.length,
      definition,
      hiddenScenarios: await db.scenario.count({
        where: { reviewId: { in: [...new Set(reviews.map(({ id }) => id))] }, ...hiddenFrom(context) },
      }),
      disagreements: {
        total: disagreements.length,
        heldOut: all.length - disagreements.length,
        rows: await withPreviews(
          db,
          slicePage(disagreements, page).map((item) => ({ ...item, key: keyOf(item) })),
        ),
      },
      reviews: [...new Map(reviews.map(({ id, name }) => [id, { id, name }])).values()],
      questions: [
        ...new Set([
          question,
          ...possible.map(({ field }) => field.name).filter((name) => name !== questionNameFor(question)),
        ]),
      ],
      monitors: await monitorsUsing(db, evaluatorVersionId),
      passes: passes.flatMap(({ id, series: { experiment } }) =>
        experiment ? { id, experiment: experimentChoice(experiment) } : [],
      ),
    };
  },
});
