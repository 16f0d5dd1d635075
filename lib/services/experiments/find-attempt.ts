import type { Attempt, Db, Experiment } from "@/lib/platform/database/client";
import { positionsOfCases } from "../datasets/detached-revisions";
import { query } from "../query";

export async function findAttemptAt(
  db: Db,
  experiment: Experiment,
  caseId: string,
  repetition: number,
): Promise<Attempt | null> {
  const rows = await query<{ position: number }>(db, positionsOfCases(experiment, [caseId]));
  return db.attempt.findFirst({
    where: {
      experimentId: experiment.id,
      position: { in: rows.map(({ position }) => position) },
      repetition,
    },
  });
}
