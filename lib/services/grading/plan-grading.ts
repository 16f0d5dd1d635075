import { invalid } from "@/lib/core/errors";
import { gradingPlan, sampleTestPlan, type GradingPlan } from "@/lib/core/evaluator/grading";
import type { Target } from "@/lib/core/score/target";
import { addCosts } from "@/lib/core/spend/spend";
import { mean } from "@/lib/core/stats/moments";
import { contextTextOf } from "@/lib/core/trace/context";
import { parseTrace } from "@/lib/core/trace/parse";
import { graderNotes, surveyCases, whyCannotGrade } from "@/lib/engine/survey";
import type { Db } from "@/lib/platform/database/client";
import { missingParts } from "../agents/load-agent";
import { readOutput } from "../attempts/read-outputs";
import { findEvaluatorVersion } from "../evaluators/find-evaluator";
import { findBatchExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { planGrader } from "../launching/plan-grader";
import { selectionOf } from "../launching/selection";
import { readProgress } from "../results/digest";
import { gradingTargetsOf } from "../results/grading-targets";
import { checkCaps } from "../spend/caps";
import { capNotes, estimate, scaleCost } from "../spend/estimate";
import { found, useCase, type Context } from "../use-case";

/** Finds an experiment whose attempts have all been made. Another pass may still be running. */
export async function generatedExperiment(
  { db, teamId }: Context,
  id: string,
  field: string,
): Promise<PlannedExperiment> {
  const experiment = await findBatchExperiment(db, teamId, id);
  const { queued, invoking } = (await readProgress(db, experiment)).generation;
  if (queued + invoking > 0) throw invalid("This experiment has not finished.", field);
  return experiment;
}

/** How many outputs stand for all in an estimate. */
const SAMPLED = 20;

/** About how many characters an output has, with its context. */
async function meanLength(db: Db, targets: Target[]): Promise<number> {
  const lengths = [];
  const step = Math.ceil(targets.length / SAMPLED);
  for (const { attemptId } of targets.filter((_, index) => index % step === 0)) {
    const { output, context, trace } = (await readOutput(db, { attemptId })).stored;
    const read = parseTrace(found(trace, "trace"), { withBodies: false });
    lengths.push(found(output, "output").length + (contextTextOf(context, read)?.length ?? 0));
  }
  return mean(lengths);
}

/** Resolves what is to be graded, and what it would cost, without calling anything. It refuses what could not run. */
export async function planGrading(
  context: Context,
  { experimentId, evaluatorVersionId, baselineId }: GradingPlan,
) {
  const { db, teamId } = context;
  const experiment = await generatedExperiment(context, experimentId, "experimentId");
  const baseline = baselineId ? await generatedExperiment(context, baselineId, "baselineId") : null;
  const planned = await planGrader(db, await findEvaluatorVersion(db, teamId, evaluatorVersionId));

  if (planned.isPairwise !== !!baseline)
    throw invalid(
      baseline ? "Only a pairwise judge takes a baseline." : "Choose the experiment to set this one against.",
      "baselineId",
    );
  if (baseline && (baseline.id === experiment.id || baseline.datasetId !== experiment.datasetId))
    throw invalid("Choose another experiment on the same dataset.", "baselineId");

  const { datasetId, datasetVersion, sliceVersionId } = experiment;
  const slice = sliceVersionId ? await db.sliceVersion.findUnique({ where: { id: sliceVersionId } }) : null;
  const selection = await selectionOf(db, teamId, datasetId, datasetVersion, slice);
  const grader = found((await surveyCases(selection, [], [planned])).graders[0], "evaluator");

  const sides = baseline ? [experiment, baseline] : [experiment];
  for (const { snapshot } of sides) {
    const obstacle = whyCannotGrade(grader, selection, {
      name: snapshot.agent.name,
      lacking: await missingParts(db, snapshot),
    });
    if (obstacle) throw invalid(obstacle, "evaluatorVersionId");
  }

  const subjects = await gradingTargetsOf(db, experiment, baseline);
  const unerased = subjects.filter(({ isErased }) => !isErased);
  if (unerased.length === 0)
    throw invalid(`There is no ${baseline ? "pair of outputs" : "output"} to grade.`, "experimentId");

  const characters = await meanLength(db, unerased);
  const load = {
    ...grader.survey,
    characters: grader.survey.characters + grader.survey.calls * characters * sides.length,
  };
  const { cost } = await estimate(db, teamId, "grading", load);

  // Pairs whose outputs came after a pairwise pass are added to it, so that the rest are not paid for again.
  const earlier =
    baseline &&
    experiment.series.findLast(
      ({ pass }) => pass?.baselineId === baseline.id && pass.evaluatorVersionId === evaluatorVersionId,
    );
  const lacking = earlier ? subjects.length - (await db.score.count({ where: { seriesId: earlier.id } })) : 0;
  const unfilledPassId = lacking > 0 ? earlier?.pass?.id : undefined;

  /** Summarizes a test on `size` outputs, or else a whole pass. */
  async function summarize(size?: number) {
    const isTest = size !== undefined;
    if (isTest && grader.evaluator.endpoint) await checkCaps(db, teamId, "grading");

    const outputs = !isTest && unfilledPassId ? lacking : Math.min(size ?? Infinity, unerased.length);
    const grading = scaleCost(cost, outputs / selection.caseCount);
    const notes = [
      ...graderNotes(grader, selection),
      ...(await capNotes(
        db,
        teamId,
        { generation: addCosts([]), grading },
        isTest ? "the test stops" : undefined,
      )),
    ];
    return { outputs, estimate: grading, notes };
  }
  return { experiment, baseline, grader, unfilledPassId, summarize };
}

/** What a pass, or with `size` a test on samples, would do. */
export const checkGrading = useCase({
  permission: "evaluation.execute",
  input: gradingPlan.extend({ size: sampleTestPlan.shape.size.unwrap().optional() }),
  run: async ({ size, ...plan }, context) => (await planGrading(context, plan)).summarize(size),
});
