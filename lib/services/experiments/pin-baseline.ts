import { z } from "zod";
import { snapshotName } from "@/lib/core/agent/snapshot-name";
import { invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { useCase } from "../use-case";
import { findExperiment } from "./find-experiment";

/** Makes an experiment the one that others on its dataset are compared with. A dataset has at most one. */
export const pinBaseline = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ experimentId: id, isPinned: z.boolean() }),
  async run({ experimentId, isPinned }, context) {
    const { db, teamId } = context;
    const { dataset, snapshot, finishedAt } = await findExperiment(db, teamId, experimentId);
    if (isPinned && !finishedAt) throw invalid("Only a finished experiment can be a dataset's baseline.");

    await db.$transaction(async (tx) => {
      const where = { id: dataset.id, ...(!isPinned && { baselineId: experimentId }) };
      const { count } = await tx.dataset.updateMany({
        where,
        data: { baselineId: isPinned ? experimentId : null },
      });
      const subject = `${snapshotName(snapshot)} as the baseline of ${quote(dataset.name)}`;
      if (count > 0) await audit(tx, context, "work", `${isPinned ? "Pinned" : "Unpinned"} ${subject}`);
    });
  },
});
