import { v7 as newId } from "uuid";
import type { Case } from "@/lib/core/cases";
import { orderColumns, type Column, type Renames } from "@/lib/core/dataset/columns";
import { AppError } from "@/lib/core/errors";
import type { ColumnMapping } from "@/lib/core/schemas/import";
import { storable } from "@/lib/core/text";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { CHUNK, chunksOf, insertRows } from "../insert-rows";
import type { Context } from "../use-case";
import { revisionRow } from "./revisions";

/** A new revision, the end of an old one, or both. */
export interface Write {
  item?: Case;
  position: number;
  /** A revision's id. */
  replaces?: string;
}

export interface NewVersion {
  writes: Write[];
  caseCount: number;
  columns: Iterable<Column>;
  message: string;
  mapping?: ColumnMapping;
  renames?: Renames;
}

/**
 * Makes the dataset's next version, if anything changes, and gives its number. Many revisions are staged in short
 * transactions under a version that nobody reads yet, and raising the version publishes them all at once.
 */
export async function writeVersion(
  { db, teamId, userId }: Context,
  dataset: Dataset,
  { writes, ...about }: NewVersion,
): Promise<number> {
  if (writes.length === 0) return dataset.version;

  const datasetId = dataset.id;
  const version = dataset.version + 1;
  const stagingKey = newId();

  /** Locks the dataset's row, provided that no other writer has come in between. */
  async function hold(tx: Db, isFirst: boolean) {
    const [row] = await tx.$queryRaw<Pick<Dataset, "version" | "stagingKey">[]>`
      SELECT version, "stagingKey" FROM "Dataset" WHERE id = ${datasetId}::uuid FOR NO KEY UPDATE`;
    if (row?.version !== dataset.version || (!isFirst && row.stagingKey !== stagingKey)) {
      throw new AppError(
        "revision_conflict",
        "Someone else changed the dataset meanwhile, so nothing was stored. Try again.",
      );
    }
    if (!isFirst) return;

    await tx.dataset.update({ where: { id: datasetId }, data: { stagingKey } });
    if (row.stagingKey === null) return;
    // Whatever another writer had staged.
    await tx.caseRevision.deleteMany({ where: { datasetId, fromVersion: version } });
    await tx.caseRevision.updateMany({ where: { datasetId, toVersion: version }, data: { toVersion: null } });
  }

  async function publish(tx: Db) {
    const { caseCount, columns, message, mapping, renames } = about;
    await tx.dataset.update({ where: { id: datasetId }, data: { version, stagingKey: null } });
    await tx.datasetVersion.create({
      data: {
        ...{ teamId, datasetId, version, caseCount, authorId: userId },
        message: storable(message),
        columns: orderColumns(columns).map(storable),
        mapping: mapping && JSON.stringify(mapping),
        renames: renames && JSON.stringify(renames),
      },
    });
  }

  for (const [index, chunk] of chunksOf(writes).entries()) {
    const rows = chunk.flatMap(({ item, position }) =>
      item
        ? [
            {
              id: newId(),
              teamId,
              datasetId,
              position,
              ...revisionRow(item),
              fromVersion: version,
              toVersion: null,
            },
          ]
        : [],
    );
    const replaced = chunk.flatMap(({ replaces }) => replaces ?? []);

    await db.$transaction(async (tx) => {
      await hold(tx, index === 0);
      if (replaced.length > 0)
        await tx.caseRevision.updateMany({ where: { id: { in: replaced } }, data: { toVersion: version } });
      await insertRows(tx, "CaseRevision", rows);
      if ((index + 1) * CHUNK >= writes.length) await publish(tx);
    });
  }
  return version;
}
