import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";

export const getDataset = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ datasetId: id }),
  async run({ datasetId }, { db, teamId }) {
    const { id, name, version, sample, archivedAt } = await findDataset(db, teamId, datasetId);
    const versions = await db.datasetVersion.findMany({
      where: { datasetId },
      orderBy: { version: "desc" },
      select: { version: true, message: true, caseCount: true, fields: true, createdAt: true },
    });
    return { id, name, version, sample, archived: archivedAt !== null, versions };
  },
});
