import type { z } from "zod";
import { snapshotName } from "@/lib/core/agent/snapshot-name";
import { AppError, invalid } from "@/lib/core/errors";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import { launchInput } from "@/lib/core/experiment/launch";
import { formatCount, listOf, quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { ensureDefinition } from "../evaluators/definitions";
import { onceForKey } from "../request-key";
import { useCase, type Context } from "../use-case";
import { planLaunch } from "./plan-launch";

type Launch = Awaited<ReturnType<typeof planLaunch>>;

export const launchExperiments = useCase({
  permission: ["evaluation.execute", "agent.test"],
  input: launchInput,
  run: launch,
});

/** `deploymentIds` has, for each snapshot that is run as a published version, its deployment. */
type LaunchInput = z.output<typeof launchInput> & { deploymentIds?: (string | undefined)[] };

/** Pins the dataset version, snapshots and evaluator versions, and queues one experiment for each agent. */
export async function launch({ requestKey, planHash, ...request }: LaunchInput, context: Context) {
  const { name, deploymentIds = [], ...plan } = request;
  const { db, teamId, userId } = context;
  const { queue } = runtime();

  const launched = await onceForKey<{ experimentIds: string[] }>(
    context,
    "launch",
    requestKey,
    request,
    async (storeReply) => {
      const plannedAt = new Date();
      const { selection, arms, summary, baselineId } = await planLaunch(context, plan);
      const { dataset } = selection;
      admit(context, summary, planHash);

      return db.$transaction(async (tx) => {
        const group = arms.length > 1 ? await tx.experimentGroup.create({ data: { teamId } }) : null;
        const { caseCount: planned, firstLook: admitted } = summary;
        const gate = plan.gate && JSON.stringify(plan.gate);
        const earlyStop =
          admitted === null
            ? null
            : await tx.earlyStop.create({
                data: { teamId, planned, admitted, baselineId, gate, createdAt: plannedAt },
              });
        const experimentIds = [];

        for (const [groupPosition, arm] of arms.entries()) {
          const { id } = await tx.experiment.create({
            data: {
              teamId,
              name: name ?? dataset.name,
              datasetId: dataset.id,
              datasetVersion: selection.version,
              sliceVersionId: selection.slice?.id,
              snapshotId: arm.snapshot.id,
              deploymentId: deploymentIds[groupPosition],
              groupId: group?.id,
              groupPosition,
              caseCount: summary.caseCount,
              repetitions: arm.repetitions,
              concurrency: plan.concurrency,
              toolPolicy: plan.toolPolicy,
              reuses: arm.reuses,
              earlyStopId: earlyStop?.id,
              starterId: userId,
            },
          });
          await createSeries(tx, { teamId, experimentId: id }, arm);
          await queue.send("experiment", id, tx);
          experimentIds.push(id);
        }
        const agents = listOf(arms.map(({ snapshot }) => snapshotName(snapshot)));
        const policy = summary.hasTools ? `, with the tool policy ${plan.toolPolicy}` : "";
        await audit(
          tx,
          context,
          "work",
          `Launched ${agents} on version ${selection.version} of ${quote(dataset.name)}${policy}`,
        );
        return storeReply(tx, { experimentIds });
      });
    },
  );
  queue.wake("experiment");
  return launched;
}

function admit({ isToken }: Context, { overLimit, planHash }: Launch["summary"], checkedHash?: string): void {
  if (checkedHash !== undefined && checkedHash !== planHash)
    throw new AppError(
      "revision_conflict",
      "The dataset or an evaluator has changed since the check. Look at the summary again.",
    );
  if (!isToken || !overLimit) return;

  const [most, limit] = [overLimit.mostCalls, overLimit.limit].map(formatCount);
  throw invalid(
    `This group could need ${most} calls, and the team's limit is ${limit}. An admin can raise it under Usage.`,
  );
}

async function createSeries(
  tx: Db,
  owner: { teamId: string; experimentId: string },
  arm: Launch["arms"][number],
) {
  const { teamId } = owner;
  let position = 0;

  for (const { version } of arm.graders) {
    const pass = { create: { teamId, evaluatorVersionId: version.id, rules: CURRENT_RULES } };
    await tx.series.create({
      data: { ...owner, position: position++, source: "judge", definitionId: version.definitionId, pass },
    });
  }
  for (const definition of arm.definitions) {
    const definitionId = await ensureDefinition(tx, teamId, definition);
    await tx.series.create({ data: { ...owner, position: position++, source: "api", definitionId } });
  }
}
