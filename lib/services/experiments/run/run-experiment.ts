import { AppError } from "@/lib/core/errors";
import type { Scorer } from "@/lib/engine/perform-attempt";
import { schedule, type Plan } from "@/lib/engine/scheduler";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { loadAgent } from "../../agents/load-agent";
import { loadEvaluator } from "../../evaluators/versions";
import { WITH_PLAN, type PlannedExperiment } from "../find-experiment";
import { createAttempts } from "./create-attempts";
import { databaseStore } from "./database-store";
import { finish } from "./finish";
import { takeOver } from "./take-over";

/** Does whatever is left of an experiment. It is safe to call at any time, and any number of times. */
export async function runExperiment(experimentId: string, shutdown: AbortSignal): Promise<void> {
  const { db } = runtime();
  const experiment = await db.experiment.findFirst({
    where: { id: experimentId, mode: "batch" },
    include: WITH_PLAN,
  });
  if (!experiment) return;

  const run = await takeOver(db, experiment);
  if (!experiment.startedAt) await createAttempts(db, experiment);

  try {
    await schedule(await planOf(db, experiment), databaseStore(db, run), shutdown);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    // Such as a key that cannot be decrypted: a person must put it right.
    await db.experiment.update({ where: { id: experimentId }, data: { pausedReason: error.message } });
  }
  await finish(db, run);
}

async function planOf(db: Db, experiment: PlannedExperiment): Promise<Plan> {
  const scorers: Scorer[] = [];
  const graders: Plan["graders"] = [];

  for (const { id: seriesId, source, definition, pass } of experiment.series) {
    if (source === "api") scorers.push({ seriesId, column: definition.name });
    if (!pass) continue;

    const evaluator = await loadEvaluator(db, pass.evaluatorVersion);
    scorers.push({ seriesId, evaluator });
    // An assertion is graded along with its attempt, so it has work waiting only after a retry.
    if (evaluator.endpoint || (await db.score.findFirst({ where: { seriesId, status: "pending" } }))) {
      graders.push({ seriesId, evaluator });
    }
  }
  return {
    agent: await loadAgent(db, experiment.snapshot),
    scorers,
    graders,
    concurrency: experiment.concurrency,
  };
}
