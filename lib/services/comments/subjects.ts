import type { CommentSubject } from "@/lib/core/comment/schema";
import { invalid } from "@/lib/core/errors";
import { can } from "@/lib/core/people/permissions";
import type { Comment, Prisma } from "@/lib/platform/database/client";
import { findDataset } from "../datasets/find-dataset";
import { owedBy } from "../labels/hidden-labels";
import { NEWEST_FIRST } from "../lists";
import { traceRowId } from "../traces/trace-id";
import { found, type Context } from "../use-case";

/** What a comment is on, as its row says it. */
export type CommentTarget = Pick<Comment, "datasetId" | "caseId" | "attemptId" | "traceId" | "experimentIds">;

const NOWHERE: CommentTarget = {
  datasetId: null,
  caseId: null,
  attemptId: null,
  traceId: null,
  experimentIds: [],
};

export async function findPlace(
  { db, teamId }: Context,
  subject: CommentSubject,
): Promise<{ place: CommentTarget; isErased: boolean }> {
  if ("experimentIds" in subject) {
    const { experimentIds } = subject;
    const count = await db.experiment.count({
      where: { teamId, id: { in: experimentIds }, deletedAt: null },
    });
    found(count === experimentIds.length || null, "experiment");
    return { place: { ...NOWHERE, experimentIds }, isErased: false };
  }
  if ("traceId" in subject) {
    const where = { teamId, id: traceRowId(teamId, subject.traceId) };
    const { id, erasedAt } = found(
      await db.productionTrace.findFirst({ where, select: { id: true, erasedAt: true } }),
      "trace",
    );
    return { place: { ...NOWHERE, traceId: id }, isErased: !!erasedAt };
  }

  const select = { datasetId: true, caseId: true, erasedAt: true } as const;
  if ("caseId" in subject) {
    await findDataset(db, teamId, subject.datasetId);
    const { erasedAt, ...item } = found(
      await db.caseRevision.findFirst({ where: subject, select, orderBy: NEWEST_FIRST }),
      "case",
    );
    return { place: { ...NOWHERE, ...item }, isErased: !!erasedAt };
  }

  const { attemptIds } = subject;
  const attempts = await db.attempt.findMany({
    where: { teamId, id: { in: attemptIds }, experiment: { deletedAt: null } },
    select: { erasedAt: true, revision: { select } },
  });
  const { datasetId, caseId } = found(attempts[attemptIds.length - 1], "attempt").revision;
  if (attempts.some(({ revision }) => revision.datasetId !== datasetId || revision.caseId !== caseId))
    throw invalid("These outputs are not of one case.");
  return {
    place: { ...NOWHERE, datasetId, caseId, attemptId: attemptIds.at(-1) ?? null },
    isErased: attempts.some(({ erasedAt, revision }) => erasedAt ?? revision.erasedAt),
  };
}

/** Whether the caller still has to label something here in a blind review, and so must not read what others think. */
export async function mustStayBlind(
  context: Context,
  { datasetId, caseId, traceId, experimentIds }: CommentTarget,
): Promise<boolean> {
  const attempt: Prisma.AttemptWhereInput =
    datasetId && caseId !== null
      ? { revision: { datasetId, caseId } }
      : { experimentId: { in: experimentIds } };
  const shown = traceId ? { traceId } : { OR: [{ attempt }, { otherAttempt: attempt }] };
  const where = { teamId: context.teamId, AND: [owedBy(context), shown] };
  return !!(await context.db.scenario.findFirst({ where, select: { id: true } }));
}

/** The team's members, and whether each can read comments and can label. */
export async function membersOf({ db, teamId }: Context) {
  const members = await db.membership.findMany({
    where: { teamId },
    include: { user: { select: { name: true } } },
  });
  return members
    .map(({ userId, role, user: { name } }) => ({
      userId,
      name,
      role,
      reads: can(role, "evaluation.read"),
      labels: can(role, "review.annotate"),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
