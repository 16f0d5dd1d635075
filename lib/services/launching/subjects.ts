import { launchInput, subjectsPlan, type LaunchSubject } from "@/lib/core/experiment/launch";
import { runPermission } from "@/lib/core/people/permissions";
import type { Definition } from "@/lib/core/score/scores";
import { name, requestKey } from "@/lib/core/values/schemas";
import { settingsHash } from "@/lib/files/content-hash";
import { findDefinition, plainDefinition } from "../evaluators/definitions";
import { requirePermission, found, useCase, type Context } from "../use-case";
import { launch } from "./launch-experiments";
import { planLaunch } from "./plan-launch";

/** Resolves the API's subjects to snapshots. Permissions are checked first, so a refusal reveals nothing of what exists. */
export async function resolveSubjects(context: Context, subjects: LaunchSubject[]) {
  const { db, teamId } = context;
  const deploymentIds = subjects.map((item) =>
    item.kind === "agent_version" ? item.deploymentId : undefined,
  );
  requirePermission(context, ...deploymentIds.map((deploymentId) => runPermission({ deploymentId })));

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

/** The scores that a launch would give, in the order of its experiment's series. */
async function scoresOf(
  { db, teamId }: Context,
  { graders, definitions }: Awaited<ReturnType<typeof planLaunch>>["arms"][number],
): Promise<Definition[]> {
  const graded = graders.map(async ({ name, version }) => ({
    ...plainDefinition(await findDefinition(db, teamId, version.definitionId)),
    name,
  }));
  return [...(await Promise.all(graded)), ...definitions];
}

/** What a launch of these subjects would do. */
export const checkSubjects = useCase({
  permission: "evaluation.execute",
  input: subjectsPlan,
  async run({ subjects, ...plan }, context) {
    const { snapshotIds } = await resolveSubjects(context, subjects);
    const { summary, arms } = await planLaunch(context, { ...plan, snapshotIds });
    const scores = await Promise.all(arms.map((arm) => scoresOf(context, arm)));
    return { ...summary, scores, intentHash: settingsHash({ ...plan, subjects }) };
  },
});
