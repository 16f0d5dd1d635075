import sql from "sql-template-tag";
import { AppError } from "@/lib/core/errors";
import type { Grade } from "@/lib/core/score/scores";
import type { Evaluator } from "@/lib/engine/evaluators/evaluator";
import { findSameGrading } from "@/lib/engine/reuse";
import type { Plan } from "@/lib/engine/scheduler";
import type { GradingTask, Store } from "@/lib/engine/store";
import type { Db, GradingPass } from "@/lib/platform/database/client";
import { withSamples } from "../attempts/load-samples";
import { query } from "../query";
import type { Run } from "./take-over";

/** How many of an evaluator version's newest passes over the dataset are looked through. */
const MOST_PASSES = 20;

/** How many earlier gradings of one output are read. More differ only where the case has changed back and forth. */
const MOST_TRIED = 3;

interface Earlier {
  scoreId: string;
  attemptId: string;
  number: number;
  choice: string | null;
  comment: string | null;
}

/** The series that this pass's version wrote earlier on the dataset, by the same rules, the newest first. */
async function earlierSeries(db: Db, { experiment }: Run, { evaluatorVersionId, rules }: GradingPass) {
  const { id, datasetId } = experiment;
  const passes = await db.gradingPass.findMany({
    where: {
      evaluatorVersionId,
      rules,
      baselineId: null,
      archivedAt: null,
      series: { experiment: { datasetId, archivedAt: null, id: { lt: id } } },
    },
    select: { series: { select: { id: true, experimentId: true } } },
    orderBy: { id: "desc" },
    take: MOST_PASSES,
  });
  return passes.map(({ series }) => series);
}

/** Finds gradings of the same output, for the same case and repetition, and takes one that read just the same. */
async function markReused(
  db: Db,
  evaluator: Evaluator,
  sources: Awaited<ReturnType<typeof earlierSeries>>,
  tasks: GradingTask[],
): Promise<void> {
  const rows = await query<Earlier>(
    db,
    sql`
    SELECT own.id AS "scoreId", earlier.*
    FROM "Score" own, LATERAL (SELECT id, position, repetition FROM "Attempt" WHERE id = own."attemptId" OFFSET 0) a, LATERAL (
      SELECT s."attemptId", s.number, s.choice, s.comment
      FROM unnest(${sources.map(({ id }) => id)}::uuid[], ${sources.map(({ experimentId }) => experimentId)}::uuid[]) source (id, experiment),
        LATERAL (SELECT id, "erasedAt" FROM "Attempt"
          WHERE "experimentId" = source.experiment AND position = a.position AND repetition = a.repetition OFFSET 0) other,
        LATERAL (SELECT * FROM "Score" WHERE "attemptId" = other.id AND "seriesId" = source.id OFFSET 0) s
      WHERE s.status = 'graded' AND other."erasedAt" IS NULL
        AND (SELECT output FROM "AttemptBody" WHERE "attemptId" = other.id) = (SELECT output FROM "AttemptBody" WHERE "attemptId" = a.id)
      LIMIT ${MOST_TRIED}::int) earlier
    WHERE own.id = ANY(${tasks.map(({ scoreId }) => scoreId)}::uuid[])`,
  );
  const earlier = await withSamples(db, rows);

  for (const task of tasks) {
    const own = earlier.filter(({ scoreId }) => scoreId === task.scoreId);
    const same = findSameGrading(evaluator, task.sample, own);
    task.reused = same && gradeOf(same);
  }
}

function gradeOf({ number, choice, comment }: Earlier): Grade {
  return { status: "graded", value: number, choice: choice ?? undefined, comment: comment ?? undefined };
}

/** Where a group's baseline reuses, its candidates take gradings too, though never from their own twin. */
async function reusesGradings(db: Db, { experiment: { reuses, groupId, groupPosition, snapshot } }: Run) {
  if (reuses) return true;
  const before = await db.experiment.findMany({
    where: { groupId, groupPosition: { lt: groupPosition ?? 0 } },
    select: { reuses: true, snapshot: { select: { contentHash: true } } },
    orderBy: { groupPosition: "asc" },
  });
  return !!before[0]?.reuses && before.every((other) => other.snapshot.contentHash !== snapshot.contentHash);
}

/** Adds earlier gradings to what the store claims. A pass that was added later is there to grade afresh. */
export function reusingGradings(db: Db, run: Run, { graders }: Plan, store: Store): Store {
  if (!run.experiment.reuses && !run.experiment.groupId) return store;
  let isAsked: boolean | undefined;
  const reusing = graders.flatMap(({ seriesId, evaluator }) => {
    const pass = run.experiment.series.find(({ id }) => id === seriesId)?.pass;
    return pass && !pass.isLater && evaluator.endpoint ? { seriesId, evaluator, pass } : [];
  });
  const sources = new Map<string, Awaited<ReturnType<typeof earlierSeries>>>();

  return {
    async commit(commit) {
      const claim = await store.commit(commit);
      if (reusing.length === 0 || !(isAsked ??= await reusesGradings(db, run))) return claim;
      for (const { seriesId, evaluator, pass } of reusing) {
        const earlier = sources.get(seriesId) ?? (await earlierSeries(db, run, pass));
        sources.set(seriesId, earlier);
        const tasks = claim.gradings.filter((task) => task.seriesId === seriesId);
        if (earlier.length === 0 || tasks.length === 0) continue;
        // An earlier attempt may be deleted meanwhile. These are claimed, so they are then graded afresh.
        await markReused(db, evaluator, earlier, tasks).catch((error: unknown) => {
          if (!(error instanceof AppError)) throw error;
        });
      }
      return claim;
    },
  };
}
