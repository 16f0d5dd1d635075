import sql from "sql-template-tag";
import { v7 as newId } from "uuid";
import type { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { isTruncated, MAX_GRADING_TRIES, QUEUED } from "@/lib/core/experiment/attempts";
import { runPart, runPartInput, uploadedRun, type RunAttempt, type RunHeader } from "@/lib/core/suite/upload";
import { takeBatch } from "@/lib/core/values/batches";
import { quote } from "@/lib/core/values/text";
import { failure } from "@/lib/engine/calls/answer";
import { casesFromInputs } from "@/lib/files/cases";
import type { Attempt, AttemptBody, Database, Db, Score } from "@/lib/platform/database/client";
import { suiteSnapshot } from "../agents/suite-snapshot";
import { insertBodiesSql } from "../attempts/body-rows";
import { skipErasedAttempts } from "../attempts/erased-attempts";
import { audit } from "../audit/audit";
import { stagedDocument } from "../bundles/staged-document";
import { chunksOf } from "../chunks";
import type { Revision } from "../datasets/revisions";
import { findExperiment, lockExperiment } from "../experiments/find-experiment";
import { insertRows } from "../insert-rows";
import { lockRow } from "../lock-row";
import { query } from "../query";
import { onceForKey } from "../request-key";
import { writeDigest } from "../results/digest";
import { RUNNER_PERMISSIONS } from "../runners/runners";
import { notifyFinished } from "../running/notify-of-run";
import { bodyColumns, gradeColumns } from "../running/store-results";
import { pendingScore } from "../scores/pending-score";
import { found, useCase, type Context } from "../use-case";
import { placeCases } from "./place-cases";
import { createSuiteSeries } from "./run-objects";

/** How many cases' attempts go in one transaction. */
const BATCH = 200;

type Part = z.output<typeof runPart>;

type Uploaded = z.output<typeof uploadedRun>;

async function readPart(context: Context, bundleId: string): Promise<Part> {
  const part = await stagedDocument(context, bundleId, runPart);
  const fits = part.arms.every(({ repetitions, series }, arm) =>
    part.cases.every((_, index) => {
      const attempts = part.attempts[arm]?.[index];
      return (
        attempts?.length === repetitions &&
        attempts.every(({ status, grades }) => grades.length === (status === "succeeded" ? series.length : 0))
      );
    }),
  );
  if (!fits)
    throw invalid(
      "Every case needs an attempt for each repetition, and every output a grade for each series.",
      "attempts",
    );
  return part;
}

/** The experiments stay archived until the last part has arrived. */
function createExperiments(
  context: Context,
  runKey: string,
  { suite, gitSha, caseCount, plannedCases, arms }: RunHeader,
  datasetId: string,
) {
  const { db, teamId, userId: starterId } = context;
  return onceForKey<Uploaded>(context, "run", runKey, { suite, gitSha, caseCount, arms }, (storeReply) =>
    db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      const group = arms.length > 1 ? await tx.experimentGroup.create({ data: { teamId } }) : null;
      const planned = plannedCases && Math.max(plannedCases, caseCount);
      const earlyStop = planned
        ? await tx.earlyStop.create({ data: { teamId, state: "decided", planned, admitted: caseCount } })
        : null;
      const experimentIds: string[] = [];
      for (const [groupPosition, arm] of arms.entries()) {
        const experiment = await tx.experiment.create({
          data: {
            teamId,
            datasetId,
            caseCount,
            starterId,
            groupPosition,
            groupId: group?.id,
            earlyStopId: earlyStop?.id,
            name: gitSha ? `${suite} at ${gitSha.slice(0, 7)}` : suite,
            snapshotId: (await suiteSnapshot(tx, teamId, suite, arm)).id,
            repetitions: arm.repetitions,
            concurrency: 8,
            datasetVersion: 0,
            mode: "uploading",
            archivedAt: new Date(),
          },
        });
        await createSuiteSeries(tx, experiment, suite, arm.series, experimentIds);
        experimentIds.push(experiment.id);
      }
      return storeReply(tx, { experimentIds });
    }),
  );
}

/** What an upload of this run made, if it has ended. Another release may have split the run into other parts. */
async function wholeUpload({ db, teamId }: Context, key: string): Promise<Uploaded | undefined> {
  const receipt = await db.receipt.findUnique({ where: { teamId_kind_key: { teamId, kind: "run", key } } });
  if (!receipt?.reply) return undefined;
  const made = JSON.parse(receipt.reply) as Uploaded;
  const where = { id: { in: made.experimentIds }, mode: "uploading" as const };
  return (await db.experiment.count({ where })) === 0 ? made : undefined;
}

/** Safe to run again after an interruption. */
async function storeAttempts(
  db: Database,
  experimentId: string,
  cases: { revision: Revision; attempts: RunAttempt[] }[],
): Promise<void> {
  const series = await db.series.findMany({
    where: { experimentId },
    orderBy: { position: "asc" },
    include: { pass: true },
  });
  const baselineIds = series.flatMap(({ pass }) => pass?.baselineId ?? []);

  for (const batch of chunksOf(cases, BATCH)) {
    await db.$transaction(async (tx) => {
      await lockExperiment(tx, experimentId);
      const position = { in: batch.map(({ revision }) => revision.position) };
      const stored = new Set(
        (await tx.attempt.findMany({ where: { experimentId, position }, select: { position: true } })).map(
          (row) => row.position,
        ),
      );
      const erased = await tx.caseRevision.findMany({
        where: { id: { in: batch.map(({ revision }) => revision.id) }, erasedAt: { not: null } },
        select: { id: true },
      });
      const erasedIds = erased.map(({ id }) => id);
      const others = await tx.attempt.findMany({
        where: { experimentId: { in: baselineIds }, position, status: "succeeded" },
      });
      const otherIds = new Map(
        others.map((other) => [`${other.experimentId} ${other.position} ${other.repetition}`, other.id]),
      );
      const rows = { attempts: [] as Attempt[], bodies: [] as AttemptBody[], scores: [] as Score[] };

      for (const {
        revision: { id: revisionId, teamId, position },
        attempts,
      } of batch.filter(({ revision }) => !stored.has(revision.position))) {
        for (const [
          index,
          { output = null, context, error, trace, grades, reusedFrom, ...columns },
        ] of attempts.entries()) {
          const attemptId = newId();
          const attempt = {
            id: attemptId,
            teamId,
            experimentId,
            revisionId,
            position,
            repetition: index + 1,
            ...QUEUED,
          };
          if (erasedIds.includes(revisionId)) {
            rows.attempts.push(attempt);
            continue;
          }
          const answer =
            columns.status === "succeeded"
              ? { output, context }
              : failure(columns.errorCode ?? "no_output", error ?? "");
          rows.attempts.push({
            ...attempt,
            truncated: isTruncated({ status: columns.status, trace }),
            reusedFrom: reusedFrom ? new Date(reusedFrom) : null,
            ...columns,
          });
          rows.bodies.push({ attemptId, teamId, ...bodyColumns({ answer, trace }), sealedSecrets: null });
          for (const [at, grade] of grades.entries()) {
            const { id: seriesId, pass } = found(series[at], "series");
            const otherAttemptId = otherIds.get(`${pass?.baselineId} ${position} ${index + 1}`) ?? null;
            if (pass?.baselineId && !otherAttemptId) continue;
            const place = { teamId, attemptId, seriesId, otherAttemptId };
            // Only the suite retries its grading errors, with its own keys.
            rows.scores.push({ ...pendingScore(place), ...gradeColumns(grade), tries: MAX_GRADING_TRIES });
          }
        }
      }
      await insertRows(tx, "Attempt", rows.attempts);
      while (rows.bodies.length > 0) await query(tx, insertBodiesSql(takeBatch(rows.bodies)));
      await insertRows(tx, "Score", rows.scores);
      // The suite ran these, but none of their results is taken.
      if (erasedIds.length > 0)
        await skipErasedAttempts(tx, experimentId, sql`a."revisionId" = ANY(${erasedIds}::uuid[])`);
    });
  }
}

/** Gives the step that publishes the experiment. */
async function finishUpload({ db, teamId }: Context, id: string, datasetVersion: number) {
  const experiment = await findExperiment(db, teamId, id);
  if (
    (await db.attempt.count({ where: { experimentId: id } })) !==
    experiment.caseCount * experiment.repetitions
  )
    throw invalid("Some parts of these results have not been sent.", "isLast");

  const now = new Date();
  const digest = await writeDigest(db, experiment);
  return async (tx: Db) => {
    await tx.experiment.update({
      where: { id },
      data: {
        mode: "batch",
        archivedAt: null,
        startedAt: now,
        finishedAt: now,
        digest: JSON.stringify(digest),
        datasetVersion,
      },
    });
    await notifyFinished(tx, experiment, digest.progress);
  };
}

/** Makes ordinary experiments of a suite's results. A part that has been stored is not stored again. */
export const storeRunPart = useCase({
  permission: RUNNER_PERMISSIONS,
  input: runPartInput,
  async run({ bundleId, runKey, part: number, isLast }, context) {
    const { db } = context;
    return onceForKey<Uploaded>(
      context,
      "upload part",
      `${runKey} ${number}`,
      { isLast },
      async (storeReply) => {
        const whole = await wholeUpload(context, runKey);
        if (whole) return storeReply(db, whole);

        const part = await readPart(context, bundleId);
        const named = casesFromInputs([...part.cases, ...part.laterCases]);
        const cases = named.slice(0, part.cases.length);
        // A clock that is ahead must not make every later run look old.
        const ranAt = new Date(Math.min(Date.now(), part.ranAt ? Date.parse(part.ranAt) : Infinity));
        const { datasetId, version, revisions, unmergedCases } = await placeCases(
          context,
          part.suite,
          cases,
          named,
          ranAt,
        );
        const { experimentIds } = await createExperiments(context, runKey, part, datasetId);

        const endings: ((tx: Db) => Promise<void>)[] = [];
        for (const [arm, id] of experimentIds.entries()) {
          await storeAttempts(
            db,
            id,
            cases.map((item, index) => ({
              revision: found(revisions.get(item.id), "case"),
              attempts: part.attempts[arm]?.[index] ?? [],
            })),
          );
          if (isLast) endings.push(await finishUpload(context, id, version));
        }
        return db.$transaction(async (tx) => {
          for (const publish of endings) await publish(tx);
          if (isLast) await audit(tx, context, "work", `Uploaded a run of the suite ${quote(part.suite)}`);
          return storeReply(tx, { experimentIds, unmergedCases });
        });
      },
    );
  },
});
