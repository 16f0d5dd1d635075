import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import { id, name } from "@/lib/core/schemas/common";
import { columnMapping, uploadedFile } from "@/lib/core/schemas/import";
import { casesFromTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";
import { withUniqueName } from "../unique-name";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";
import { writeVersion } from "./write-version";

/** Into the dataset with `datasetId`, or else into a new one called `name`. */
export const importCases = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({
    file: uploadedFile,
    mapping: columnMapping.optional(),
    datasetId: id.optional(),
    name: z.string().optional(),
  }),
  async run({ file, mapping, datasetId, ...rest }, context) {
    const { db, teamId } = context;
    const table = readTable(file);
    const cases = casesFromTable(table, resolveMapping(table, mapping));

    const create = (data: { name: string }) =>
      withUniqueName("dataset", data.name, db.dataset.create({ data: { teamId, ...data } }));
    const dataset = await (datasetId
      ? findDataset(db, teamId, datasetId)
      : create(parseInput(z.object({ name }), rest)));

    return {
      datasetId: dataset.id,
      ...(await writeVersion(context, dataset, cases, `Imported ${file.name}`)),
    };
  },
});
