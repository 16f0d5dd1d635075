import { subjectRight } from "@/lib/core/permissions";
import { name, requestKey } from "@/lib/core/schemas/common";
import { launchInput, subjectsPlan, type Subject } from "@/lib/core/schemas/launch";
import { settingsHash } from "@/lib/files/content-hash";
import { demand, found, useCase, type Context } from "../use-case";
import { launch } from "./launch-experiments";
import { planLaunch } from "./plan/plan-launch";

/** The snapshots behind subjects. The rights come first, so a refusal tells nothing of what exists. */
export async function resolveSubjects(context: Context, subjects: Subject[]) {
  const { db, teamId } = context;
  const deploymentIds = subjects.map((item) =>
    item.kind === "agent_version" ? item.deploymentId : undefined,
  );
  demand(context, ...deploymentIds.map((deploymentId) => subjectRight({ deploymentId })));

  const snapshotIds = [];
  for (const item of subjects) {
    const where = { teamId, agentId: item.agentId };
    snapshotIds.push(
      item.kind === "agent_version"
        ? found(
            await db.deployment.findFirst({ where: { ...where, id: item.deploymentId } }),
            "deployment of that agent",
          ).snapshotId
        : found(
            await db.snapshot.findFirst({ where: { ...where, id: item.snapshotId } }),
            "snapshot of that agent",
          ).id,
    );
  }
  return { snapshotIds, deploymentIds };
}

export const launchSubjects = useCase({
  permission: "evaluation.execute",
  input: subjectsPlan.extend({ name: name.optional(), requestKey, planHash: launchInput.shape.planHash }),
  run: async ({ subjects, ...plan }, context) =>
    launch({ ...plan, ...(await resolveSubjects(context, subjects)) }, context),
});

/** What such a launch would do. */
export const checkSubjects = useCase({
  permission: "evaluation.execute",
  input: subjectsPlan,
  async run({ subjects, ...plan }, context) {
    const { snapshotIds } = await resolveSubjects(context, subjects);
    const { summary } = await planLaunch(context, { ...plan, snapshotIds });
    return { ...summary, intentHash: settingsHash({ ...plan, subjects }) };
  },
});
