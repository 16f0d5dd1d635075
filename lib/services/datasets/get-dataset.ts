import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";

export const getDataset = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ datasetId: id }),
  async run({ datasetId }, { db, teamId }) {
    const { id, name, version, sample, archivedAt } = await findDataset(db, teamId, datasetId);
    const slices = await db.slice.findMany({
      where: { datasetId, archivedAt: null },
      select: { id: true, name: true },
      orderBy: { name: "asc" },
    });
    return { id, name, version, sample, slices, archived: archivedAt !== null };
  },
});
