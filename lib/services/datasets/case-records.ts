import { z } from "zod";
import { addedCases } from "@/lib/core/case/schema";
import { version } from "@/lib/core/dataset/schema";
import { AppError, forField } from "@/lib/core/errors";
import { id, listQuery } from "@/lib/core/values/schemas";
import { casesFromInputs } from "@/lib/files/cases";
import { useCase } from "../use-case";
import { findDataset, findVersion } from "./find-dataset";
import { mergeCases } from "./merge-cases";
import { columnsIn } from "./read-import";
import { casesAt, selectCases } from "./select-cases";
import { onLatestVersion } from "./write-version";

// How many tries a write gets when others save at the same moment.

const TRIES = 20;

/** Merges by case id. With `keepOtherColumns`, as for a file, a column that no item has keeps its values. */
export const addCases = useCase({
  permission: "evaluation.manage",
  input: addedCases.extend({ keepOtherColumns: z.boolean().default(false) }),
  run({ datasetId, items, expectedRevision, keepOtherColumns }, context) {
    async function save() {
      const dataset = await findDataset(context.db, context.teamId, datasetId);
      const cases = forField("items", () => casesFromInputs(items));
      if ((expectedRevision ?? dataset.version) !== dataset.version)
        throw new AppError(
          "revision_conflict",
          `The dataset is at revision ${dataset.version}.`,
          "expectedRevision",
        );
      const replaced = keepOtherColumns ? columnsIn(cases) : undefined;
      return mergeCases(context, dataset, cases, { message: "Added through the API" }, replaced);
    }
    return onLatestVersion(save, expectedRevision === undefined ? TRIES : 1);
  },
});

/** Lists cases in the dataset's order, starting just after the position `after`. */
export const listCaseRecords = useCase({
  permission: "evaluation.read",
  input: z.strictObject({
    datasetId: id,
    version: version.optional(),
    sliceId: id.optional(),
    after: z.int32().default(-1),
    size: listQuery.shape.size,
  }),
  async run({ datasetId, sliceId, after, size, version: wanted }, { db, teamId }) {
    const { version } = await findVersion(db, teamId, datasetId, wanted);
    const query = { datasetId, version, sliceId, search: "", conditions: [] };
    const left = (await selectCases(db, query)).filter((position) => position > after);

    const rows = await casesAt(db, query, left.slice(0, size));
    return { rows, version, next: left.length > size ? left[size - 1] : undefined };
  },
});
