import { z } from "zod";
import { invalid, parseInput } from "@/lib/core/errors";
import { launchInput, launchPlan } from "@/lib/core/experiment/launch";
import { playgroundSetup, type Setup, type Variant } from "@/lib/core/playground/schema";
import { requestKey } from "@/lib/core/values/schemas";
import { saveAgent } from "../agents/save-agent";
import { findVersion } from "../datasets/find-dataset";
import { launch } from "../launching/launch-experiments";
import { planLaunch } from "../launching/plan-launch";
import { useCase, type Context } from "../use-case";
import { loadChosen } from "./evaluators";
import { describeBase, findSnapshot, loadVariant } from "./variants";

/** Holds the snapshots of variants that began as no agent. */
const AGENT_NAME = "Playground";

/** An earlier snapshot with the same settings will do, so a second try adds none. */
async function snapshotOf(context: Context, { snapshotId, config }: Variant): Promise<string> {
  const { db, teamId, userId } = context;
  if (!config) return snapshotId ?? "";
  const agent = snapshotId
    ? (await findSnapshot(context, snapshotId)).agent
    : await db.agent.findFirst({ where: { teamId, name: AGENT_NAME } });
  const input = { agentId: agent?.id, name: agent?.name ?? AGENT_NAME, config, reuse: true };
  return (await saveAgent({ userId, teamId }, input)).snapshotId;
}

/** Refuses what it can before any snapshot is saved. */
async function checkSetup(context: Context, { variants, evaluators, toolPolicy }: Setup, datasetId: string) {
  if (evaluators.some(({ rubric }) => rubric !== undefined))
    throw invalid("An experiment is graded only by saved versions. Save the edited rubric, or undo it.");
  await findVersion(context.db, context.teamId, datasetId);
  for (const chosen of evaluators) await loadChosen(context, chosen);
  for (const variant of variants) await loadVariant(context, variant, toolPolicy);
}

/**
 * Saves the edited variants as snapshots, and launches all the variants as a group. A lone edited variant is set against
 * the snapshot that it began as. The baseline reuses what it can. A group over the team's limit of calls waits for `isConfirmed`.
 */
export const launchPlayground = useCase({
  permission: ["evaluation.execute", "agent.test", "agent.manage", "evaluation.read"],
  input: playgroundSetup
    .required({ cases: true })
    .extend({ isConfirmed: z.boolean().default(false), requestKey }),
  async run({ isConfirmed, requestKey, ...setup }, context) {
    const { variants, evaluators, cases, toolPolicy } = setup;
    await checkSetup(context, setup, cases.datasetId);

    const saved = [];
    for (const variant of variants) saved.push(await snapshotOf(context, variant));
    const origin = variants.length === 1 ? (variants[0]?.snapshotId ?? []) : [];
    const snapshotIds = [...new Set([origin, saved].flat())];
    const plan = parseInput(launchPlan, {
      ...cases,
      toolPolicy,
      snapshotIds,
      reuse: snapshotIds.map((_, index) => index === 0 && snapshotIds.length > 1),
      evaluatorIds: evaluators.map(({ id }) => id),
      evaluatorVersions: Object.fromEntries(evaluators.map(({ id, version }) => [id, version])),
    });

    const bases = await Promise.all(saved.map((id) => describeBase(context, id)));
    const overLimit = isConfirmed ? null : (await planLaunch(context, plan)).summary.overLimit;
    if (overLimit) return { bases, overLimit, experimentIds: [] };

    const { experimentIds } = await launch(parseInput(launchInput, { ...plan, requestKey }), context);
    return { bases, overLimit, experimentIds };
  },
});
