import { v7 as newId } from "uuid";
import { forField, invalid } from "@/lib/core/errors";
import { formatCount, plural, quote } from "@/lib/core/values/text";
import { casesFromInputs } from "@/lib/files/cases";
import type { Database } from "@/lib/platform/database/client";
import { planMerge } from "../datasets/merge-cases";
import { inVersion } from "../datasets/revisions";
import { writeSlice } from "../datasets/slices/save-slice";
import { stageVersion } from "../datasets/write-version";
import { LATEST_VERSION } from "../lists";
import { currentOf, type KindOf } from "./kind";

// The objects of a bundle that hold cases: datasets and slices.

/** Removes the cases that were staged for a dataset that never came to be. */
export function discardStagedDataset(db: Database, id: string): Promise<void> {
  return db.$transaction(async (tx) => {
    const { count } = await tx.stagedDataset.deleteMany({ where: { id } });
    if (count > 0) await tx.caseRevision.deleteMany({ where: { datasetId: id } });
  });
}

export const datasets: KindOf<"datasets"> = {
  async find(db, where) {
    const row = await db.dataset.findFirst({ where });
    return currentOf(row && { ...row, versions: [row] });
  },

  async plan({ name, cases: given }, current, { context }) {
    const { db, teamId } = context;
    const cases = forField("cases", () => casesFromInputs(given));
    const stored = current && { id: current.id, version: current.revision };
    const { counts, ...merge } = await planMerge(db, stored, cases);
    const kept = stored
      ? await db.caseRevision.findMany({
          where: inVersion(stored.id, stored.version),
          select: { caseId: true },
        })
      : [];
    const isSame = merge.writes.length === 0;

    return {
      same: (isSame && current) || undefined,
      caseIds: new Set([...cases.map(({ id }) => id), ...kept.map(({ caseId }) => caseId)]),
      notes: isSame
        ? []
        : [
            `${plural(counts.added, "new case")}, and ${formatCount(counts.changed)} changed. Those left out are kept.`,
          ],
      async prepare(onFailure) {
        const { id, version } = stored ?? { id: newId(), version: 0 };
        if (!stored) await db.stagedDataset.create({ data: { id, teamId } });
        if (!stored) onFailure(() => discardStagedDataset(db, id));
        const staged = isSame
          ? null
          : await stageVersion(
              context,
              { id, version, isNew: !stored },
              { ...merge, message: "From a bundle" },
            );
        if (stored && staged) onFailure(() => db.$transaction(staged.discard));

        return async (tx) => {
          if (!stored) await tx.stagedDataset.delete({ where: { id } });
          await tx.dataset.upsert({
            where: { id },
            create: { id, teamId, name },
            update: { name, archivedAt: null },
          });
          await staged?.publish(tx);
          return { id, revision: version + Number(!isSame) };
        };
      },
    };
  },
};

export const slices: KindOf<"slices"> = {
  async find(db, where, item, around) {
    const datasetId = around.planned("datasets", item.dataset, "dataset").current?.id;
    return datasetId
      ? currentOf(await db.slice.findFirst({ where: { ...where, datasetId }, include: LATEST_VERSION }))
      : null;
  },

  async plan({ name, dataset: datasetKey, caseIds }, current, around) {
    const { db, teamId } = around.context;
    const known = around.planned("datasets", datasetKey, "dataset").caseIds;
    const unknown = caseIds.findIndex((caseId) => !known?.has(caseId));
    if (unknown !== -1)
      throw invalid(`The dataset has no case ${quote(caseIds[unknown] ?? "")}.`, `caseIds.${unknown}`);

    const picked = [...new Set(caseIds)].sort();
    const latest =
      current &&
      (await db.sliceVersion.findFirst({ where: { sliceId: current.id, version: current.revision } }));
    return {
      datasetKey,
      same: (latest?.caseIds.join("\n") === picked.join("\n") && current) || undefined,
      prepare: async () => async (tx, landed) => {
        if (current) await tx.slice.update({ where: { id: current.id }, data: { name } });
        const slice = await writeSlice(
          tx,
          { teamId, datasetId: landed(datasetKey).id, name },
          { picked, change: "set", filter: null, isBiased: false },
        );
        return { id: slice.id, revision: slice.version };
      },
    };
  },
};
