import { z } from "zod";
import { DATASET_FORMATS, type DatasetFormat } from "@/lib/core/dataset/formats";
import { id } from "@/lib/core/schemas/common";
import { version } from "@/lib/core/schemas/dataset";
import { writeCases } from "@/lib/files/write-cases";
import { mapBatches } from "@/lib/files/write-table";
import { useCase } from "../use-case";
import { findVersion } from "./find-dataset";
import { caseOf, revisionsOf } from "./revisions";

export const exportDataset = useCase({
  permission: "evaluation.read",
  input: z.strictObject({
    datasetId: id,
    version: version.optional(),
    format: z.enum(Object.keys(DATASET_FORMATS) as DatasetFormat[]),
  }),
  async run({ datasetId, format, version: wanted }, { db, teamId }) {
    const { dataset, version } = await findVersion(db, teamId, datasetId, wanted);
    return writeCases({ name: dataset.name, version }, format, () =>
      mapBatches(revisionsOf(db, datasetId, version), caseOf),
    );
  },
});
