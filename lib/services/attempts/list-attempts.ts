import { z } from "zod";
import { ATTEMPT_FILTERS, type AttemptFilter } from "@/lib/core/experiment/attempts";
import { id, pageQuery } from "@/lib/core/values/schemas";
import { PAGE_SIZE, slicePage } from "@/lib/core/web/paging";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { caseOf, previewCase } from "../datasets/revisions";
import { hiddenLabelsOf, type PlannedExperiment } from "../experiments/find-experiment";
import { findExperimentToShow } from "../labels/hidden-labels";
import { pageOf } from "../lists";
import { scoresIn } from "../scores/attempt-scores";
import { useCase } from "../use-case";
import { searchAttempts } from "./search-attempts";

function failingScore({ id, definition }: PlannedExperiment["series"][number]): Prisma.ScoreWhereInput[] {
  const { type, direction, passAt } = definition;
  // If raters are split, the number lies between 0 and 1.
  if (type === "boolean" || type === "single_choice")
    return [{ seriesId: id, number: direction === "higher" ? { lt: 1 } : { gt: 0 } }];
  return passAt === null
    ? []
    : [{ seriesId: id, number: direction === "higher" ? { lt: passAt } : { gt: passAt } }];
}

/** Excludes hidden labels, since a filter on one would give it away. */
function notHidden(experiment: PlannedExperiment): Prisma.ScoreWhereInput[] {
  return experiment.series.flatMap((series) => {
    const some = hiddenLabelsOf(experiment, series)?.where;
    const attempt = { OR: [{ scenarios: { some } }, { pairScenarios: { some } }] };
    return some ? { NOT: { seriesId: series.id, attempt } } : [];
  });
}

const FILTERS: Record<AttemptFilter, (experiment: PlannedExperiment) => Prisma.AttemptWhereInput> = {
  all: () => ({}),
  not_passing: (experiment) => ({
    scores: {
      some: {
        status: "graded",
        AND: [{ seriesId: { in: experiment.series.map(({ id }) => id) } }, ...notHidden(experiment)],
        OR: experiment.series.flatMap(failingScore),
      },
    },
  }),
  // Attempts that one pass of an evaluator passes and another fails.
  differing: ({ series }) => ({
    OR: series.flatMap((failing) =>
      series
        .filter(
          ({ id, pass }) =>
            id !== failing.id &&
            pass?.baselineId === null &&
            pass.evaluatorVersion.evaluatorId === failing.pass?.evaluatorVersion.evaluatorId,
        )
        .map((passing) => ({
          AND: [
            { scores: { some: { OR: failingScore(failing) } } },
            {
              scores: {
                some: { seriesId: passing.id, status: "graded" as const, NOT: failingScore(passing) },
              },
            },
          ],
        })),
    ),
  }),
  failed: () => ({ status: { in: ["failed", "indeterminate"] } }),
  errored: ({ series }) => ({
    scores: { some: { seriesId: { in: series.map(({ id }) => id) }, status: "errored" } },
  }),
};

const passing = (experiment: PlannedExperiment, filter: AttemptFilter): Prisma.AttemptWhereInput => ({
  experimentId: experiment.id,
  ...FILTERS[filter](experiment),
});

/** The ids of those that pass the filter and hold the text. With a text, they are in the dataset's order. */
export async function attemptsMatching(
  db: Db,
  experiment: PlannedExperiment,
  { filter, search }: { filter: AttemptFilter; search: string },
): Promise<string[]> {
  const holding = search.trim() ? await searchAttempts(db, experiment, search) : undefined;
  if (holding && (filter === "all" || holding.length === 0)) return holding;

  const passed = await db.attempt.findMany({ where: passing(experiment, filter), select: { id: true } });
  const ids = new Set(passed.map(({ id }) => id));
  return holding?.filter((id) => ids.has(id)) ?? [...ids];
}

/** Lists previews only, since an output can be megabytes long. */
export const listAttempts = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({
    experimentId: id,
    filter: z.enum(Object.keys(ATTEMPT_FILTERS) as AttemptFilter[]).default("all"),
  }),
  async run({ experimentId, filter, search, page }, context) {
    const { db } = context;
    const experiment = await findExperimentToShow(context, experimentId);
    const where = passing(experiment, filter);
    const matches = search.trim() ? await attemptsMatching(db, experiment, { filter, search }) : undefined;

    const attempts = await db.attempt.findMany({
      where: matches ? { id: { in: slicePage(matches, page) } } : where,
      ...pageOf(matches ? 1 : page),
      orderBy: [{ position: "asc" }, { repetition: "asc" }],
      include: {
        revision: true,
        body: { select: { preview: true } },
        scores: { omit: { comment: true } },
      },
    });

    const rows = attempts.map(
      ({ id, repetition, status, errorCode, latencyMs, reusedFrom, revision, body, scores }) => ({
        id,
        isReused: reusedFrom !== null,
        ...previewCase(caseOf(revision)),
        repetition,
        status,
        errorCode,
        latencyMs,
        preview: body?.preview ?? null,
        scores: scoresIn(experiment, { status, errorCode }, scores),
      }),
    );
    const { startedAt, mode, caseCount, repetitions, earlyStop } = experiment;
    const isWhole = filter === "all" && startedAt && mode === "batch";
    const isFirstAndLast = page === 1 && rows.length < PAGE_SIZE;
    const known = isWhole
      ? (earlyStop?.admitted ?? caseCount) * repetitions
      : isFirstAndLast
        ? rows.length
        : undefined;
    return { rows, total: matches?.length ?? known ?? (await db.attempt.count({ where })) };
  },
});
