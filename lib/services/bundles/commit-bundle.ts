import { isDeepStrictEqual } from "node:util";
import { AppError, conflict, invalid } from "@/lib/core/errors";
import { commitInput, type BundlePreview, type BundleReceipt } from "@/lib/core/suite/bundle";
import { clip, listOf, quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { lockRow } from "../lock-row";
import { onceForKey, type StoreReply } from "../request-key";
import { isUniqueViolation } from "../unique-name";
import { found, useCase, type Context } from "../use-case";
import type { Committed, Write } from "./kind";
import { planBundle } from "./plan-bundle";
import { BUNDLE_PERMISSIONS } from "./sessions";

const stale = () =>
  new AppError(
    "revision_conflict",
    "Something has changed since the preview. Preview it again.",
    "previewHash",
  );

function checkPreview({ previewHash, issues: [issue], objects }: BundlePreview, seenHash: string): void {
  if (previewHash !== seenHash) throw stale();
  if (issue) throw invalid(issue.message, issue.field || undefined);

  const refused = objects.find(({ decision }) => decision === "conflict");
  if (refused)
    throw conflict(
      `${refused.notes[0]} Resolve it as “update” if that is meant.`,
      `resolutions.${refused.key}`,
    );
}

/** Publishes every object in one transaction. Cases are staged beforehand, where no reader sees them. */
async function publish(
  context: Context,
  { namespace, steps }: Awaited<ReturnType<typeof planBundle>>,
  end: StoreReply<BundleReceipt>,
) {
  const { db, teamId } = context;
  const undos: (() => Promise<void>)[] = [];
  try {
    const writes = new Map<string, Write>();
    for (const { key, decision, prepare } of steps) {
      if (decision === "create" || decision === "update")
        writes.set(key, await prepare((undo) => undos.push(undo)));
    }

    return await db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      for (const { kind, current, relocate } of steps) {
        if (kind === "datasets" && current) await lockRow(tx, "Dataset", current.id);
        if (!isDeepStrictEqual(await relocate(tx), current)) throw stale();
      }

      const landed = new Map<string, Committed>();
      const objects: BundleReceipt["objects"] = [];
      for (const { key, kind, name, decision, same } of steps) {
        const write = writes.get(key);
        const { id, revision, snapshotId } = write
          ? await write(tx, (other) => found(landed.get(other), "object"))
          : found(same, "object");
        landed.set(key, { id, revision, snapshotId });
        objects.push({ key, kind, name, decision, id, revision, snapshotId });

        const place = { teamId, namespace, kind, key };
        const link = { resourceId: id, revision };
        await tx.bundleLink.upsert({
          where: { teamId_namespace_kind_key: place },
          create: { ...place, ...link },
          update: link,
        });
      }

      const changes = objects
        .filter(({ key }) => writes.has(key))
        .map(({ name, revision }) => `${quote(name)} at ${revision}`);
      if (changes.length > 0)
        await audit(
          tx,
          context,
          "work",
          `Committed the bundle ${quote(namespace)}: ${clip(listOf(changes), 2000)}`,
        );
      return end(tx, { namespace, objects });
    });
  } catch (error) {
    for (const undo of undos) await undo();
    throw isUniqueViolation(error) ? stale() : error;
  }
}

/** Commits a bundle. The receipt outlives the staged file. */
export const commitBundle = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: commitInput,
  run: ({ requestKey, ...request }, context) =>
    onceForKey<BundleReceipt>(
      context,
      `bundle ${context.memberId}`,
      requestKey,
      request,
      async (storeReply) => {
        const plan = await planBundle(context, request);
        checkPreview(plan.preview, request.previewHash);
        return publish(context, plan, async (tx, receipt) => {
          await tx.bundleSession.updateMany({ where: { id: request.bundleId }, data: { isCommitted: true } });
          return storeReply(tx, receipt);
        });
      },
    ),
});
