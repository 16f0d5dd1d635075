import { randomUUID } from "node:crypto";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import { definitionOfQuestion } from "@/lib/core/review/schema";
import { NO_TRACE } from "@/lib/core/trace/pack";
import { schedule } from "@/lib/engine/scheduler";
import { runtime } from "@/lib/platform/runtime";
import { loadEvaluator } from "@/lib/services/evaluators/versions";
import { storeReview } from "@/lib/services/reviews/create/store-review";
import { claimGradings } from "@/lib/services/running/claim-work";
import { storeGradings } from "@/lib/services/running/store-results";
import { addPendingScores } from "@/lib/services/scores/pending-score";
import { appendSeries } from "@/lib/services/scores/series";
import { reachedCap } from "@/lib/services/spend/caps";
import { GOOD } from "./given-review";

/** One production trace for each output, as targets. The nth was asked "Question n". */
export async function givenTraces({ teamId }, outputs) {
  const traces = await runtime().db.productionTrace.createManyAndReturn({
    data: outputs.map((output, n) => ({
      teamId,
      input: JSON.stringify({ question: `Question ${n}` }),
      output: JSON.stringify(output),
      preview: output.slice(0, 100),
      context: JSON.stringify([`Passage ${n}`]),
      trace: JSON.stringify(NO_TRACE),
      latencyMs: 100 * n,
    })),
  });
  return traces.map(({ id }) => ({ attemptId: null, traceId: id }));
}

/** A pass of the version, with a pending score for each trace. */
export async function givenPass({ teamId }, evaluatorVersionId, targets) {
  const { db } = runtime();
  const version = await db.evaluatorVersion.findUniqueOrThrow({ where: { id: evaluatorVersionId } });
  const series = await appendSeries(db, {
    ...{ teamId, experimentId: null, definitionId: version.definitionId, source: "judge" },
    pass: { create: { teamId, evaluatorVersionId, rules: CURRENT_RULES } },
  });
  await addPendingScores(db, series, targets);
  return { ...series, pass: { evaluatorVersion: version } };
}

/** Grades what is pending in these passes, one call at a time, as an experiment's run does. */
export async function gradePending({ teamId }, passes) {
  const { db } = runtime();
  const run = { key: randomUUID() };
  const graders = [];
  for (const { id, pass } of passes)
    graders.push({ seriesId: id, evaluator: await loadEvaluator(db, pass.evaluatorVersion) });

  const commit = ({ gradings, wanted }) =>
    db.$transaction(async (tx) => {
      await storeGradings(tx, run, gradings);
      const claimed = await claimGradings(tx, run, wanted.gradings, await reachedCap(tx, teamId));
      return { attempts: [], gradings: claimed, stop: false };
    });
  const plan = { agent: null, scorers: [], graders, concurrency: 1 };
  await schedule(plan, { commit }, new AbortController().signal);
}

export async function givenTraceReview({ teamId }, targets, reviewers = []) {
  const { id } = await storeReview(runtime().db, {
    ...{ teamId, name: "Live traffic", guidelines: "", sampling: "random", labelsPerScenario: 1 },
    reviewerIds: reviewers.map(({ userId }) => userId),
    definitions: [definitionOfQuestion(GOOD)],
    targets: targets.map((target) => ({ ...target, hasOutput: true })),
  });
  return id;
}
