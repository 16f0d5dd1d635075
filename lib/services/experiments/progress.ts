import type { Progress } from "@/lib/core/experiment-status";
import type { Db } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "./find-experiment";

export async function countProgress(db: Db, experiment: PlannedExperiment): Promise<Progress> {
  const passes = experiment.series.filter(({ pass }) => pass).map(({ id }) => id);
  // One statement, so that the two stages are counted at the same moment.
  const rows = await db.$queryRaw<{ status: string; count: number }[]>`
    SELECT status::text, count(*)::int FROM "Attempt" WHERE "experimentId" = ${experiment.id}::uuid GROUP BY status
    UNION ALL
    SELECT status::text, count(*)::int FROM "Score" WHERE "seriesId" = ANY(${passes}::uuid[]) GROUP BY status`;
  const count = (status: string) => rows.find((row) => row.status === status)?.count ?? 0;

  const total = experiment.caseCount * experiment.repetitions;
  const [invoking, succeeded, failed, indeterminate] = [
    count("invoking"),
    count("succeeded"),
    count("failed"),
    count("indeterminate"),
  ];
  return {
    generation: {
      total,
      queued: total - invoking - succeeded - failed - indeterminate,
      invoking,
      succeeded,
      failed,
      indeterminate,
    },
    grading: {
      total: (total - failed - indeterminate) * passes.length,
      pending: count("pending"),
      executing: count("executing"),
      graded: count("graded"),
      errored: count("errored"),
      skipped: count("skipped"),
    },
  };
}
