import type { Attempt, Db, Experiment } from "@/lib/platform/database/client";
import { findRevisions } from "../datasets/revisions";

export async function findAttemptAt(
  db: Db,
  { id: experimentId, datasetId, datasetVersion }: Experiment,
  caseId: string,
  repetition: number,
): Promise<Attempt | null> {
  const position = (await findRevisions(db, datasetId, datasetVersion, [caseId])).get(caseId)?.position ?? -1;
  return db.attempt.findUnique({
    where: { experimentId_position_repetition: { experimentId, position, repetition } },
  });
}
