import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { useCase } from "../use-case";
import { findVersion } from "./find-dataset";

export const getDataset = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ datasetId: id }),
  async run({ datasetId }, { db, teamId }) {
    const { dataset, caseCount } = await findVersion(db, teamId, datasetId);
    const { id, name, version, sample, baselineId, archivedAt } = dataset;
    const slices = await db.slice.findMany({
      where: { datasetId, archivedAt: null },
      select: { id: true, name: true },
      orderBy: { name: "asc" },
    });
    return { id, name, version, sample, caseCount, baselineId, slices, archived: archivedAt !== null };
  },
});
