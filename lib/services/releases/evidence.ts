import { withPasses } from "@/lib/core/compare/selection";
import { isGraded } from "@/lib/core/stats/cells";
import { sum } from "@/lib/core/stats/moments";
import { summarize } from "@/lib/core/stats/summarize";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { settledPart } from "../compare/load-comparison";
import { inVersion } from "../datasets/revisions";
import { WITH_PLAN, type PlannedExperiment } from "../experiments/find-experiment";
import { loadArm } from "../experiments/load-arm";
import { NEWEST_FIRST } from "../lists";
import type { PublishGateView } from "./gates";

/** How many experiments of one content hash, and of enough cases, are looked at. */
const NEWEST = 20;

/** The content hash of each case that the gate's dataset has now, by id. */
export async function currentCases(
  db: Db,
  { datasetId, datasetVersion }: PublishGateView,
): Promise<Map<string, string>> {
  const revisions = await db.caseRevision.findMany({
    where: inVersion(datasetId, datasetVersion),
    select: { caseId: true, contentHash: true },
  });
  return new Map(revisions.map(({ caseId, contentHash }) => [caseId, contentHash]));
}

/** What one experiment shows of the gate's series, on the cases that are still as it ran them. */
async function weigh(db: Db, gate: PublishGateView, current: Map<string, string>, whole: PlannedExperiment) {
  const { experiment, isMoving } = await settledPart(db, whole);
  if (isMoving) return null;

  const stored = withPasses(await loadArm(db, experiment), []);
  const index = stored.series.findIndex(({ key, review }) => key === gate.key && !review?.isFiltered);
  if (index === -1) return null;

  const arm = {
    ...stored,
    cases: stored.cases.filter(({ caseId, contentHash }) => current.get(caseId) === contentHash),
  };
  const cases = arm.cases.map(({ cells }) => cells[index] ?? []).filter((cells) => cells.length > 0);
  const share = (count: number) => (current.size === 0 ? 0 : count / current.size);

  return {
    experimentId: experiment.id,
    createdAt: experiment.createdAt,
    arm,
    summary: summarize(cases, gate.definition),
    reached: share(cases.length),
    covered: share(sum(cases.map((cells) => cells.filter(isGraded).length / cells.length))),
    isFinished: experiment.finishedAt !== null || experiment.series.length < whole.series.length,
  };
}

/** The experiment with only its archived passes and reviews of the gate's score, if it has any. */
async function archivedPart(
  db: Db,
  { series: { definitionId } }: PublishGateView,
  experiment: PlannedExperiment,
) {
  const isArchived = { archivedAt: { not: null } };
  const series = await db.series.findMany({
    ...WITH_PLAN.series,
    where: { experimentId: experiment.id, definitionId, OR: [{ pass: isArchived }, { review: isArchived }] },
  });
  // These will get no more scores, whatever other work is open.
  return series.length > 0 ? { ...experiment, series, digest: null, finishedAt: new Date() } : null;
}

/**
 * The experiments of a content hash, and the one that counts: the newest that ran enough of the cases, whatever
 * it showed. Archived experiments, passes and reviews are among them, or archiving a bad result would bring back a good one.
 */
export async function evidenceFor(
  db: Db,
  gate: PublishGateView,
  current: Map<string, string>,
  contentHash: string,
) {
  const where = { datasetId: gate.datasetId, mode: "batch" as const, snapshot: { contentHash } };
  const enough = Math.floor(gate.minCoverage * current.size);
  const newest = (caseCount: Prisma.IntFilter, take: number) =>
    db.experiment.findMany({
      where: { ...where, caseCount },
      include: WITH_PLAN,
      orderBy: NEWEST_FIRST,
      take,
    });
  // Apart, so that no number of small runs can push a whole one out.
  const experiments = [...(await newest({ gte: enough }, NEWEST)), ...(await newest({ lt: enough }, 3))];
  const all = [];
  for (const experiment of experiments) {
    const shown = await weigh(db, gate, current, experiment);
    const archived = !shown && (await archivedPart(db, gate, experiment));
    all.push(archived ? await weigh(db, gate, current, archived) : shown);
  }

  const weighed = all.filter((evidence) => evidence !== null);
  const counted =
    weighed.find(
      ({ reached, covered, isFinished }) => (isFinished ? reached : covered) >= gate.minCoverage,
    ) ?? weighed[0];
  return { weighed, counted };
}

export type Evidence = Awaited<ReturnType<typeof evidenceFor>>["weighed"][number];
