import { isDeepStrictEqual } from "node:util";
import { AppError } from "@/lib/core/errors";
import type { GateCheck } from "@/lib/core/gate/check";
import { publishInput } from "@/lib/core/gate/release-api";
import { basedOn, id, listQuery } from "@/lib/core/values/schemas";
import { storable } from "@/lib/core/values/text";
import { findAgent } from "../agents/find-agent";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { pageOf } from "../lists";
import { lockRow } from "../lock-row";
import { onceForKey } from "../request-key";
import { requirePermission, found, useCase } from "../use-case";
import { findGate } from "./find-gate";
import { liveDeployment, publishVersion, releaseOf } from "./review-release";

/** Makes a snapshot the live one, if the agent's gate holds or an admin gives a reason to override it. */
export const publishSnapshot = useCase({
  permission: "deployment.manage",
  input: publishInput.extend({ basedOn }),
  async run({ requestKey, basedOn, ...request }, context) {
    const { db, teamId, userId } = context;
    const { agentId, snapshotId, overrideReason } = request;
    if (overrideReason) requirePermission(context, "gate.manage");
    found(
      await db.snapshot.findFirst({ where: { id: snapshotId, agentId, teamId } }),
      "snapshot of that agent",
    );

    return onceForKey<{ id: string }>(context, "deployment", requestKey, request, async (storeReply) => {
      const { gate, liveId, liveSnapshotId, outcome, checks, label } = await releaseOf(
        context,
        agentId,
        snapshotId,
      );
      if (liveId && liveSnapshotId === snapshotId)
        return db.$transaction((tx) => storeReply(tx, { id: liveId }));

      const unmet = checks
        .filter((check) => check.outcome !== "holds")
        .map(({ sentence }) => sentence)
        .join(" ");
      if (outcome !== "holds" && !overrideReason)
        throw new AppError("gate_refused", `The publish gate does not hold. ${unmet}`);
      refuseIfChanged(
        basedOn,
        publishVersion(liveId, checks),
        "What is live, or a check of the gate, changed after this page was opened. Nothing was published, and the page now shows the change.",
      );
      const reason = outcome === "holds" ? null : storable(overrideReason ?? "");

      return db.$transaction(async (tx) => {
        await lockRow(tx, "Agent", agentId);
        const live = await liveDeployment(tx, agentId);
        if ((live?.id ?? null) !== liveId || !isDeepStrictEqual(await findGate(tx, agentId), gate))
          throw new AppError(
            "revision_conflict",
            "The live deployment, the gate or its dataset changed meanwhile. Try again.",
          );

        const { id } = await tx.deployment.create({
          data: {
            teamId,
            agentId,
            snapshotId,
            number: (live?.number ?? 0) + 1,
            authorId: userId,
            checks: JSON.stringify(checks),
            overrideReason: reason,
          },
        });
        const published = live ? `${label} in place of #${live.snapshot.number}` : label;
        await audit(
          tx,
          context,
          "releases",
          reason
            ? `Overrode the gate to publish ${published}. ${unmet} Reason: ${reason}`
            : `Published ${published}`,
        );
        return storeReply(tx, { id });
      });
    });
  },
});

/** The checks of a deployment from before checks had codes have none. */
type StoredCheck = Omit<GateCheck, "code"> & Partial<Pick<GateCheck, "code">>;

/** Lists the live deployment first. */
export const listDeployments = useCase({
  permission: "evaluation.read",
  input: listQuery.extend({ agentId: id }),
  async run({ agentId, before, page, size }, { db, teamId }) {
    await findAgent(db, teamId, agentId);
    const last = before ? await db.deployment.findFirst({ where: { id: before, agentId } }) : null;
    const where = { agentId, number: { lt: before ? (last?.number ?? 0) : undefined } };
    const deployments = await db.deployment.findMany({
      where,
      include: { author: { select: { name: true } }, snapshot: { select: { number: true } } },
      orderBy: { number: "desc" },
      ...pageOf(page, size),
    });

    const rows = deployments.map(
      ({ id, number, snapshotId, overrideReason, createdAt, author, snapshot, checks }) => ({
        id,
        number,
        snapshotId,
        overrideReason,
        createdAt,
        snapshotNumber: snapshot.number,
        author: author.name,
        checks: JSON.parse(checks) as StoredCheck[],
      }),
    );
    return { rows, total: await db.deployment.count({ where }) };
  },
});
