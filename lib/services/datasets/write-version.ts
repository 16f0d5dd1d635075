import { v7 as newId } from "uuid";
import type { Case } from "@/lib/core/cases";
import { AppError } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/core/json";
import type { ColumnMapping } from "@/lib/core/schemas/import";
import { storable } from "@/lib/core/text";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { chunksOf, insertRows } from "../insert-rows";
import type { Context } from "../use-case";
import { planMerge } from "./plan-merge";

/**
 * Merges cases into a dataset as its next version, if they change anything. Revisions are staged in short
 * transactions under a version that nobody reads yet, and raising the version publishes them all at once.
 */
export async function writeVersion(
  { db, teamId, userId }: Context,
  dataset: Dataset,
  cases: Case[],
  { message, mapping }: { message: string; mapping?: ColumnMapping },
) {
  const { writes, counts, caseCount, fields } = await planMerge(db, dataset, cases);
  if (writes.length === 0) return { version: dataset.version, ...counts };

  const datasetId = dataset.id;
  const version = dataset.version + 1;
  const stagingKey = newId();

  /** Locks the dataset's row for the transaction, provided that nobody else has come in between. */
  async function hold(tx: Db, where: { stagingKey?: string }, data: Partial<Dataset>) {
    const { count } = await tx.dataset.updateMany({
      where: { id: datasetId, version: dataset.version, ...where },
      data,
    });
    if (count === 0)
      throw new AppError(
        "revision_conflict",
        "Someone else changed the dataset meanwhile. Import the file again.",
      );
  }

  await db.$transaction(async (tx) => {
    await hold(tx, {}, { stagingKey });
    // Whatever an interrupted writer staged.
    await tx.caseRevision.deleteMany({ where: { datasetId, fromVersion: version } });
    await tx.caseRevision.updateMany({ where: { datasetId, toVersion: version }, data: { toVersion: null } });
  });

  for (const chunk of chunksOf(writes)) {
    const rows = chunk.map(({ item, contentHash, position }) => ({
      id: newId(),
      teamId,
      datasetId,
      caseId: item.id,
      position,
      input: stringifyJson(item.input),
      expected: item.expected === undefined ? null : stringifyJson(item.expected),
      metadata: stringifyJson(item.metadata),
      spec: stringifyJson(item.spec),
      contentHash,
      fromVersion: version,
      toVersion: null,
    }));
    const replaced = chunk.flatMap(({ replaces }) => replaces ?? []);

    await db.$transaction(async (tx) => {
      await hold(tx, { stagingKey }, { stagingKey });
      await tx.caseRevision.updateMany({ where: { id: { in: replaced } }, data: { toVersion: version } });
      await insertRows(tx, "CaseRevision", rows);
    });
  }

  await db.$transaction(async (tx) => {
    await hold(tx, { stagingKey }, { version, stagingKey: null });
    await tx.datasetVersion.create({
      data: {
        teamId,
        datasetId,
        version,
        message: storable(message),
        mapping: mapping && JSON.stringify(mapping),
        caseCount,
        fields: fields.map(storable),
        authorId: userId,
      },
    });
  });
  return { version, ...counts };
}
