import { z } from "zod";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import type { AttemptRecord } from "@/lib/core/experiment/api";
import { ATTEMPT_STATUSES } from "@/lib/core/experiment/attempts";
import { seriesRecord } from "@/lib/core/score/api";
import { isGraded } from "@/lib/core/stats/cells";
import { mean } from "@/lib/core/stats/moments";
import { contextOf } from "@/lib/core/trace/context";
import { NO_TRACE } from "@/lib/core/trace/pack";
import { parseTrace } from "@/lib/core/trace/parse";
import { parseJson } from "@/lib/core/values/json";
import { id, listQuery } from "@/lib/core/values/schemas";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { caseOf } from "../datasets/revisions";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { findExperimentToShow } from "../labels/hidden-labels";
import { scoresIn } from "../scores/attempt-scores";
import { withChecks } from "../scores/series";
import { found, useCase } from "../use-case";
import { attemptsPerRead } from "./attempts-per-read";

// Attempts as the API gives them: whole values, and the ids of each score's series.

const WHOLE = { revision: { omit: { searchText: true } }, body: true, scores: true } as const;

type WholeAttempt = Prisma.AttemptGetPayload<{ include: typeof WHOLE }>;

function recordOf(
  experiment: PlannedExperiment,
  series: SeriesInfo[],
  { revision, body, scores, ...attempt }: WholeAttempt,
): AttemptRecord {
  const { id, experimentId, repetition, status, errorCode, latencyMs, inputTokens, outputTokens, costUsd } =
    attempt;
  const { input, expected } = caseOf(revision);
  return {
    id,
    experimentId,
    caseId: revision.caseId,
    repetition,
    status,
    // Only a failure has this code. On other attempts it marks first calls that were refused and put back.
    errorCode: errorCode === "request_rejected" && status !== "failed" ? null : errorCode,
    error: body?.error ?? null,
    input,
    expected,
    output: body?.output ? parseJson(body.output) : undefined,
    context: body ? contextOf(body.context, parseTrace(body.trace, { withBodies: false })) : undefined,
    latencyMs,
    inputTokens,
    outputTokens,
    costUsd,
    truncated: attempt.truncated,
    reusedFrom: attempt.reusedFrom?.toISOString() ?? null,
    scores: scoresIn(experiment, attempt, scores).flatMap(({ cell, choice, comment }, index) => {
      const info = series[index];
      if (!info || cell === null) return [];
      const value = isGraded(cell) ? (choice ?? mean([cell].flat())) : null;
      return { ...seriesRecord(info), status: isGraded(cell) ? ("graded" as const) : cell, value, comment };
    }),
  };
}

const place = z.strictObject({ position: z.int32(), repetition: z.int32() });

/** Attempts in the dataset's order, starting just after `after`. */
export async function attemptsAfter(
  db: Db,
  experiment: PlannedExperiment,
  { after, size, ...where }: { after?: z.output<typeof place>; size: number } & Prisma.AttemptWhereInput,
) {
  const later = after && {
    position: { gte: after.position },
    NOT: { position: after.position, repetition: { lte: after.repetition } },
  };
  const attempts = await db.attempt.findMany({
    where: { experimentId: experiment.id, ...where, ...later },
    include: WHOLE,
    orderBy: [{ position: "asc" }, { repetition: "asc" }],
    take: size + 1,
  });
  const series = withChecks(experiment, new Map());
  const last = attempts.length > size ? attempts[size - 1] : undefined;
  return {
    rows: attempts.slice(0, size).map((attempt) => recordOf(experiment, series, attempt)),
    next: last && { position: last.position, repetition: last.repetition },
  };
}

export const listAttemptRecords = useCase({
  permission: "evaluation.read",
  input: z.strictObject({
    experimentId: id,
    status: z.enum(ATTEMPT_STATUSES).optional(),
    after: place.optional(),
    size: listQuery.shape.size,
  }),
  run: async ({ experimentId, ...query }, context) =>
    attemptsAfter(context.db, await findExperimentToShow(context, experimentId), query),
});

export const getAttemptRecord = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ attemptId: id }),
  async run({ attemptId }, context) {
    const { db, teamId } = context;
    const attempt = found(
      await db.attempt.findFirst({ where: { id: attemptId, teamId }, include: WHOLE }),
      "attempt",
    );
    const experiment = await findExperimentToShow(context, attempt.experimentId);
    const trace = attempt.body ? parseTrace(attempt.body.trace) : NO_TRACE;
    return { ...recordOf(experiment, withChecks(experiment, new Map()), attempt), trace };
  },
});

/** Every attempt, read a batch at a time as it is asked for. */
export const streamAttemptRecords = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, context) {
    const { db } = context;
    const experiment = await findExperimentToShow(context, experimentId);
    const size = await attemptsPerRead(db, [experimentId]);
    return (async function* () {
      let after;
      do {
        const { rows, next } = await attemptsAfter(db, experiment, { after, size });
        yield rows;
        after = next;
      } while (after);
    })();
  },
});

const FAILURES_LISTED = 20;

/** The first attempts that have no output, with none of their content. */
export const listFailures = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }) {
    const attempts = await db.attempt.findMany({
      where: { teamId, experimentId, status: { in: ["failed", "indeterminate"] } },
      select: {
        id: true,
        repetition: true,
        status: true,
        errorCode: true,
        revision: { select: { caseId: true } },
      },
      orderBy: [{ position: "asc" }, { repetition: "asc" }],
      take: FAILURES_LISTED,
    });
    return attempts.map(({ revision, ...attempt }) => ({ ...attempt, ...revision }));
  },
});
