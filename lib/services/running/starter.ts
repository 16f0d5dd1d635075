import type { FailureCode } from "@/lib/core/experiment/attempts";
import { can, runPermission, type Role } from "@/lib/core/people/permissions";
import type { Db, Experiment } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "../experiments/find-experiment";

const CODE: FailureCode = "starter_unauthorized";

/** Whether the starter's current role may run the experiment. Someone who has left the team has no role. */
export function mayRun(role: Role | null, experiment: Experiment): boolean {
  return role !== null && can(role, "evaluation.execute") && can(role, runPermission(experiment));
}

/** Fails the work that has not begun. Someone with permission can retry it. */
export async function failUnauthorized(tx: Db, { id, series }: PlannedExperiment): Promise<void> {
  const { count } = await tx.attempt.updateMany({
    where: { experimentId: id, status: "queued" },
    data: { status: "failed", errorCode: CODE },
  });
  if (count > 0) await tx.experiment.update({ where: { id }, data: { errorCode: CODE } });

  await tx.score.updateMany({
    where: { seriesId: { in: series.filter(({ pass }) => pass).map((item) => item.id) }, status: "pending" },
    data: { status: "errored", comment: `${CODE}: whoever started this may no longer run experiments.` },
  });
}
