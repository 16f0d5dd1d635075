import type { Progress } from "@/lib/core/experiment/status";
import { sum } from "@/lib/core/stats/moments";
import type { Db } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "../experiments/find-experiment";

export async function countProgress(db: Db, experiment: PlannedExperiment): Promise<Progress> {
  const passes = experiment.series.filter(({ pass }) => pass);
  const pairwise = passes.filter(({ pass }) => pass?.baselineId).map(({ id }) => id);

  // One statement, so that the two stages are counted at the same moment.
  const rows = await db.$queryRaw<{ status: string; isPairwise: boolean; count: number }[]>`
    SELECT status::text, false AS "isPairwise", count(*)::int FROM "Attempt" WHERE "experimentId" = ${experiment.id}::uuid GROUP BY 1
    UNION ALL
    SELECT status::text, "seriesId" = ANY(${pairwise}::uuid[]), count(*)::int FROM "Score"
    WHERE "seriesId" = ANY(${passes.map(({ id }) => id)}::uuid[]) GROUP BY 1, 2`;
  const countOf = (some: typeof rows) => sum(some.map((row) => row.count));
  const count = (status: string) => countOf(rows.filter((row) => row.status === status));

  const total = experiment.caseCount * experiment.repetitions;
  const begun = {
    invoking: count("invoking"),
    succeeded: count("succeeded"),
    failed: count("failed"),
    indeterminate: count("indeterminate"),
  };
  return {
    generation: { total, queued: total - sum(Object.values(begun)), ...begun },
    grading: {
      total:
        (total - begun.failed - begun.indeterminate) * (passes.length - pairwise.length) +
        countOf(rows.filter((row) => row.isPairwise)),
      pending: count("pending"),
      executing: count("executing"),
      graded: count("graded"),
      errored: count("errored"),
      skipped: count("skipped"),
    },
  };
}
