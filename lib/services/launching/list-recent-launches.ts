import { z } from "zod";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

const MOST = 200;

/** What the team's latest experiments were launched with, the newest first, for the launch page to begin from. */
export const listRecentLaunches = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const experiments = await db.experiment.findMany({
      where: { teamId, mode: "batch", deletedAt: null },
      select: {
        id: true,
        groupId: true,
        datasetId: true,
        datasetVersion: true,
        snapshotId: true,
        concurrency: true,
        createdAt: true,
        snapshot: { select: { agentId: true, uploadId: true } },
        sliceVersion: { select: { sliceId: true } },
        reviews: { select: { id: true } },
        series: {
          where: { pass: { isLater: false } },
          select: { pass: { select: { evaluatorVersion: { select: { evaluatorId: true } } } } },
          orderBy: { position: "asc" },
        },
      },
      orderBy: NEWEST_FIRST,
      take: MOST,
    });
    const successors = await db.datasetVersion.findMany({
      where: {
        OR: experiments.map(({ datasetId, datasetVersion }) => ({ datasetId, version: datasetVersion + 1 })),
      },
      select: { datasetId: true, version: true, createdAt: true },
    });

    return experiments.map(({ id, groupId, datasetId, datasetVersion, snapshot, series, ...experiment }) => {
      const group = experiments.filter((other) => other.id === id || (groupId && other.groupId === groupId));
      const wasOutdated = successors.some(
        (next) =>
          next.datasetId === datasetId &&
          next.version === datasetVersion + 1 &&
          next.createdAt < experiment.createdAt,
      );
      return {
        id,
        datasetId,
        /** Null if the version was the latest at the time. */
        datasetVersion: wasOutdated ? datasetVersion : null,
        sliceId: experiment.sliceVersion?.sliceId ?? null,
        agentId: snapshot.agentId,
        /** The snapshots of the whole group, the baseline first. */
        snapshotIds: group.map(({ snapshotId }) => snapshotId).reverse(),
        evaluatorIds: series.flatMap(({ pass }) => pass?.evaluatorVersion.evaluatorId ?? []),
        /** A review of a file launches a dataset and an agent of its own, which suit only each other. */
        isFromReview:
          !!snapshot.uploadId &&
          experiment.concurrency === 1 &&
          series.length === 0 &&
          experiment.reviews.length > 0,
      };
    });
  },
});
