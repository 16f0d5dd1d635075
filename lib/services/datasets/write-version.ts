import { v7 as newId } from "uuid";
import type { Case } from "@/lib/core/case/cases";
import { orderColumns, type Column, type Renames } from "@/lib/core/dataset/columns";
import type { ColumnMapping } from "@/lib/core/dataset/import";
import { isClash, AppError } from "@/lib/core/errors";
import { storable } from "@/lib/core/values/text";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { storeFiles, type NewFiles } from "../attachments/case-attachments";
import { chunksInTurns } from "../chunks";
import type { Context } from "../use-case";
import { keepErased } from "./erased-cases";
import { insertRevisions, revisionRow } from "./revisions";

/** A new revision, the end of an old one, or both. */
export interface Write {
  item?: Case;
  position: number;
  /** The id of the revision that ends. */
  replaces?: string;
}

export interface NewVersion {
  writes: Write[];
  files?: NewFiles;
  caseCount: number;
  columns: Iterable<Column>;
  message: string;
  mapping?: ColumnMapping;
  renames?: Renames;
  /** For a suite's upload: when its run began. */
  ranAt?: Date;
}

/**
 * Makes the dataset's next version, if anything changes, and gives its number. Many revisions are staged in short
 * transactions under a version that nobody reads yet, and raising the version publishes them all at once.
 */
export async function writeVersion(context: Context, dataset: Dataset, next: NewVersion): Promise<number> {
  if (next.writes.length === 0) return dataset.version;
  await context.db.$transaction((await stageVersion(context, dataset, next)).publish);
  return dataset.version + 1;
}

/**
 * Stages all but the last chunk, and returns the steps that publish the version or discard it. With `isNew`, the
 * dataset has no row until just before it is published.
 */
export async function stageVersion(
  { db, teamId, userId, onProgress }: Context,
  dataset: Pick<Dataset, "id" | "version"> & { isNew?: boolean },
  { writes, files, caseCount, columns, message, mapping, renames, ranAt }: NewVersion,
) {
  const datasetId = dataset.id;
  const version = dataset.version + 1;
  const stagingKey = newId();

  /** Locks the dataset's row, provided that no other writer has come in between. */
  async function hold(tx: Db, isFirst: boolean) {
    const [row] = await tx.$queryRaw<Pick<Dataset, "version" | "stagingKey">[]>`
      SELECT version, "stagingKey" FROM "Dataset" WHERE id = ${datasetId}::uuid FOR NO KEY UPDATE`;
    if (row?.version !== dataset.version || (!isFirst && row.stagingKey !== stagingKey))
      throw new AppError(
        "revision_conflict",
        "Someone else changed the dataset meanwhile, so nothing was stored. Try again.",
      );
    if (!isFirst) return;

    await tx.dataset.update({ where: { id: datasetId }, data: { stagingKey } });
    if (row.stagingKey !== null) await discardStaged(tx, dataset);
  }

  await storeFiles(db, teamId, files);
  function writerOf(chunk: Write[], isFirst: boolean) {
    const place = { teamId, datasetId, fromVersion: version, toVersion: null };
    const rows = chunk.flatMap(({ item, position }) =>
      item ? { id: newId(), ...place, position, ...revisionRow(item) } : [],
    );
    const replaced = chunk.flatMap(({ replaces }) => replaces ?? []);

    return async (tx: Db) => {
      if (!dataset.isNew) await hold(tx, isFirst);
      if (replaced.length > 0)
        await tx.caseRevision.updateMany({ where: { id: { in: replaced } }, data: { toVersion: version } });
      await insertRevisions(tx, teamId, await keepErased(tx, datasetId, rows));
    };
  }

  let writeLast: ReturnType<typeof writerOf> | undefined;
  for await (const chunk of chunksInTurns(writes, { onProgress })) {
    if (writeLast) await db.$transaction(writeLast);
    writeLast = writerOf(chunk, !writeLast);
  }

  async function discard(tx: Db) {
    const { count } = await tx.dataset.updateMany({
      where: { id: datasetId, stagingKey },
      data: { stagingKey: null },
    });
    if (count > 0) await discardStaged(tx, dataset);
  }

  async function publish(tx: Db) {
    await (writeLast ?? writerOf([], false))(tx);
    await tx.dataset.update({ where: { id: datasetId }, data: { version, stagingKey: null } });
    await tx.datasetVersion.create({
      data: {
        teamId,
        datasetId,
        version,
        caseCount,
        ranAt,
        authorId: userId,
        message: storable(message),
        columns: orderColumns(columns).map(storable),
        mapping: mapping && JSON.stringify(mapping),
        renames: renames?.length ? JSON.stringify(renames) : undefined,
      },
    });
  }
  return { publish, discard };
}

/** Removes whatever was staged on top of this version. The caller holds the dataset's lock. */
async function discardStaged(
  tx: Db,
  { id: datasetId, version }: Pick<Dataset, "id" | "version">,
): Promise<void> {
  await tx.caseRevision.deleteMany({ where: { datasetId, fromVersion: version + 1 } });
  await tx.caseRevision.updateMany({
    where: { datasetId, toVersion: version + 1 },
    data: { toVersion: null },
  });
}

/** Runs `save` again if someone else saved between its reading and its writing. */
export async function onLatestVersion<T>(save: () => Promise<T>, tries: number): Promise<T> {
  try {
    return await save();
  } catch (error) {
    if (!isClash(error) || tries === 1) throw error;
    return onLatestVersion(save, tries - 1);
  }
}
