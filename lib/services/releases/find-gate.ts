import { scoreId } from "@/lib/core/gate/evidence";
import type { Db } from "@/lib/platform/database/client";
import { findDefinition, plainDefinition } from "../evaluators/definitions";
import { seriesKey } from "../scores/series";
import { scoresWithIds } from "./ignored-scores";

export async function findGate(db: Db, agentId: string) {
  const row = await db.publishGate.findUnique({ where: { agentId }, include: { dataset: true } });
  if (!row) return null;

  const { teamId, dataset, source, definitionId, evaluatorVersionId: versionId, ignoredIds } = row;
  // These queries run one after the other, since in a transaction they share a connection.
  const definition = await findDefinition(db, teamId, definitionId);
  const version = versionId
    ? await db.evaluatorVersion.findUnique({ where: { id: versionId }, include: { evaluator: true } })
    : null;
  const ignored = await scoresWithIds(db, ignoredIds);
  const name = version?.evaluator.name ?? definition.name;
  return {
    datasetId: dataset.id,
    datasetName: dataset.name,
    datasetVersion: dataset.version,
    minCoverage: row.minCoverage,
    floor: row.floor,
    notWorse: row.notWorse,
    ignored,
    ignore: [...new Set(ignored.map((score) => score.name))],
    scoreId: version?.evaluatorId ?? scoreId(source, definitionId),
    key: seriesKey(source, version?.id ?? definitionId),
    series: {
      name,
      definitionId,
      sourceKind: source,
      evaluatorId: version?.evaluatorId ?? null,
      evaluatorVersion: version?.version ?? null,
    },
    definition: { ...plainDefinition(definition), name },
  };
}

export type PublishGateView = NonNullable<Awaited<ReturnType<typeof findGate>>>;
