import { invalid } from "@/lib/core/errors";
import type { LaunchPlan } from "@/lib/core/experiment/launch";
import { own } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { isSamePlan, writeTemplate } from "../launching/templates";
import { LATEST_VERSION } from "../lists";
import { found } from "../use-case";
import { currentOf, type KindOf, type Committed } from "./kind";

export const templates: KindOf<"templates"> = {
  find: async (db, where) => currentOf(await db.launchTemplate.findFirst({ where, include: LATEST_VERSION })),

  async plan(
    { name, dataset, slice, agents, evaluators, repetitions, concurrency, toolPolicy },
    current,
    around,
  ) {
    const { db, teamId } = around.context;
    const used = new Map([[dataset, around.planned("datasets", dataset, "dataset")]]);
    if (slice) used.set(slice, around.planned("slices", slice, "slice"));
    if (slice && used.get(slice)?.datasetKey !== dataset)
      throw invalid("This is a slice of another dataset.", "slice");
    for (const [index, key] of evaluators.entries())
      used.set(key, around.planned("evaluators", key, `evaluators.${index}`));

    const bound = new Map<string, string>();
    for (const [index, key] of agents.entries()) {
      const id = around.has("agents", key) ? undefined : own(around.bindings.snapshots, key);
      if (around.has("agents", key)) used.set(key, around.planned("agents", key, `agents.${index}`));
      else if (id && (await db.snapshot.findFirst({ where: { id, teamId } }))) bound.set(key, id);
      else
        throw invalid(
          `Add an agent with the key ${quote(key)}, or bind it to one of this team's snapshots.`,
          `agents.${index}`,
        );
    }

    const planWith = (landed: (key: string) => Committed): LaunchPlan => ({
      datasetId: landed(dataset).id,
      datasetVersion: landed(dataset).revision,
      ...(slice && { sliceId: landed(slice).id, sliceVersion: landed(slice).revision }),
      snapshotIds: agents.map((key) => bound.get(key) ?? found(landed(key).snapshotId, "snapshot")),
      evaluatorIds: evaluators.map((key) => landed(key).id),
      evaluatorVersions: Object.fromEntries(evaluators.map((key) => [landed(key).id, landed(key).revision])),
      repetitions,
      concurrency,
      toolPolicy,
    });

    const latest =
      current &&
      (await db.launchTemplateVersion.findFirst({
        where: { templateId: current.id, version: current.revision },
      }));
    const isSame =
      latest &&
      [...used.values()].every(({ same }) => same) &&
      isSamePlan(
        latest,
        planWith((key) => found(used.get(key)?.same, "object")),
      );
    return {
      same: (isSame && current) || undefined,
      prepare: async () => async (tx, landed) => {
        if (current) await tx.launchTemplate.update({ where: { id: current.id }, data: { name } });
        const { id, version } = await writeTemplate(tx, teamId, name, planWith(landed));
        return { id, revision: version };
      },
    };
  },
};
