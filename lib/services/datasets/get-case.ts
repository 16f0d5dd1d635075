import { z } from "zod";
import { columnsOf, valueAt } from "@/lib/core/dataset/columns";
import { caseId, version } from "@/lib/core/dataset/schema";
import { id } from "@/lib/core/values/schemas";
import { show } from "@/lib/core/values/shown";
import { found, useCase } from "../use-case";
import { findVersion } from "./find-dataset";
import { caseOf, findRevisions } from "./revisions";

/** Each of a case's values, whole, with its column. */
export const getCase = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ datasetId: id, version, caseId }),
  async run({ datasetId, version, caseId }, { db, teamId }) {
    await findVersion(db, teamId, datasetId, version);
    const item = caseOf(found((await findRevisions(db, datasetId, version, [caseId])).get(caseId), "case"));
    return columnsOf(item).map((column) => [column, show(valueAt(item, column) ?? null)] as const);
  },
});
