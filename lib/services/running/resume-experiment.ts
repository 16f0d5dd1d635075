import { z } from "zod";
import { runPermission } from "@/lib/core/people/permissions";
import { id, requestKey } from "@/lib/core/values/schemas";
import { runtime } from "@/lib/platform/runtime";
import { requeueFailures } from "../attempts/retry-attempts";
import { findBatchExperiment } from "../experiments/find-experiment";
import { reopenExperiment } from "../experiments/restart-runs";
import { onceForKey } from "../request-key";
import { requirePermission, useCase } from "../use-case";

/** Goes on with a paused or cancelled experiment. With `retryFailed`, also pays again for what failed. */
export const resumeExperiment = useCase({
  permission: "evaluation.execute",
  input: z.strictObject({ experimentId: id, retryFailed: z.boolean().default(false), requestKey }),
  async run({ requestKey, ...request }, context) {
    const { db, teamId, userId } = context;
    const experiment = await findBatchExperiment(db, teamId, request.experimentId);
    requirePermission(context, runPermission(experiment));

    await onceForKey<null>(context, "resume", requestKey, request, (storeReply) =>
      db.$transaction(async (tx) => {
        await reopenExperiment(tx, experiment.id, userId);
        if (request.retryFailed) await requeueFailures(tx, experiment);
        return storeReply(tx, null);
      }),
    );
    runtime().queue.wake("experiment");
  },
});
