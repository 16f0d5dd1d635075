import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { jobRequest, type JobRequest } from "@/lib/core/suite/runner";
import { offerOf } from "@/lib/core/suite/runner";
import { id, pageQuery, requestKey } from "@/lib/core/values/schemas";
import { compareIds, quote } from "@/lib/core/values/text";
import { CARDS_ON_A_PAGE, slicePage } from "@/lib/core/web/paging";
import type { Db, Runner, RunnerJob } from "@/lib/platform/database/client";
import { audit } from "../audit/audit";
import { containing, NEWEST_FIRST, pageOf } from "../lists";
import { idempotent } from "../request-key";
import { found, useCase } from "../use-case";
import { isOnline, failLostJobs } from "./runners";

const JOBS_LISTED = 10;

function describeRunner(runner: Runner) {
  const { id, name, lastSeenAt } = runner;
  return { id, name, lastSeenAt, isOnline: isOnline(runner), ...offerOf(runner) };
}

export const listRunners = useCase({
  permission: "evaluation.read",
  input: pageQuery,
  async run({ search, page }, { db, teamId }) {
    const where = { teamId, name: containing(search) };
    const runners = await db.runner.findMany({
      where,
      orderBy: [{ lastSeenAt: { sort: "desc", nulls: "last" } }, NEWEST_FIRST],
      ...pageOf(page),
    });
    return { rows: runners.map(describeRunner), total: await db.runner.count({ where }) };
  },
});

/** A card for each case and repetition that has begun, with an attempt for each of its sides. */
async function cardsOf(db: Db, jobId: string, page: number) {
  const all = await db.runnerAttempt.groupBy({ by: ["caseId", "repetition"], where: { jobId } });
  const shown = slicePage(
    all.sort((a, b) => compareIds(a.caseId, b.caseId) || a.repetition - b.repetition),
    page,
    CARDS_ON_A_PAGE,
  );
  const attempts =
    shown.length === 0
      ? []
      : await db.runnerAttempt.findMany({ where: { jobId, OR: shown }, omit: { teamId: true, jobId: true } });

  return {
    total: all.length,
    rows: shown.map(({ caseId, repetition }) => ({
      caseId,
      repetition,
      attempts: attempts.filter((item) => item.caseId === caseId && item.repetition === repetition),
    })),
  };
}

/** A runner, its newest jobs, and the logs of one: the one asked for, or else the newest. */
export const getRunner = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ runnerId: id, jobId: id.optional(), page: pageQuery.shape.page }),
  async run({ runnerId, jobId, page }, { db, teamId }) {
    await failLostJobs(db, teamId);
    const runner = found(await db.runner.findFirst({ where: { id: runnerId, teamId } }), "runner");
    const where = { runnerId, isForReview: false };
    const newest = await db.runnerJob.findMany({ where, orderBy: NEWEST_FIRST, take: JOBS_LISTED });
    const shown = jobId ? await db.runnerJob.findFirst({ where: { ...where, id: jobId } }) : newest[0];

    const describe = ({ id, status, message, experimentIds, createdAt, request }: RunnerJob) => ({
      id,
      status,
      message,
      experimentIds,
      createdAt: createdAt.toISOString(),
      ...(JSON.parse(request) as JobRequest),
    });
    const { lastSeenAt: _, ...about } = describeRunner(runner);
    return {
      ...about,
      jobs: newest.map(describe),
      job: shown ? { ...describe(shown), cards: await cardsOf(db, shown.id, page) } : null,
    };
  },
});

/** A job may ask only for what the runner has offered. */
export const startRunnerJob = useCase({
  permission: ["evaluation.execute", "agent.test"],
  input: jobRequest.omit({ review: true }).extend({ runnerId: id, requestKey }),
  run: idempotent("runner job", ({ runnerId, ...request }, context, storeReply) =>
    context.db.$transaction(async (tx) => {
      const { teamId, userId: starterId } = context;
      const runner = found(await tx.runner.findFirst({ where: { id: runnerId, teamId } }), "runner");
      const { agents, caseIds, refs } = offerOf(runner);
      if (!isOnline(runner)) throw invalid("This runner is offline. Start it again with assay connect.");
      if (!agents.some(({ agent }) => agent === request.agent))
        throw invalid("The runner does not offer this agent.", "agent");
      if (request.caseId && !caseIds.includes(request.caseId))
        throw invalid("The runner does not offer this case.", "caseId");
      if (request.base && !refs.includes(request.base))
        throw invalid("The runner does not offer this ref.", "base");

      const { id } = await tx.runnerJob.create({
        data: { teamId, runnerId, starterId, isForReview: false, request: JSON.stringify(request) },
      });
      await audit(tx, context, "work", `Ran ${quote(request.agent)} on the runner ${quote(runner.name)}`);
      return storeReply(tx, { id });
    }),
  ),
});

export const stopRunnerJob = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ jobId: id }),
  async run({ jobId: id }, { db, teamId }) {
    found(await db.runnerJob.findFirst({ where: { id, teamId } }), "job");
    await db.runnerJob.update({ where: { id }, data: { isStopAsked: true } });
    await db.runnerJob.updateMany({
      where: { id, status: "queued" },
      data: { status: "ended", message: "It was stopped before it began." },
    });
    await db.runnerJob.updateMany({ where: { id, status: "running" }, data: { status: "stopping" } });
  },
});
