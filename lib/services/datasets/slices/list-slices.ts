import { id, listQuery } from "@/lib/core/values/schemas";
import { newestPage, LATEST_VERSION, listFilter } from "../../lists";
import { useCase } from "../../use-case";
import { renameHistory } from "../column-renames";
import { findDataset } from "../find-dataset";
import { countCases } from "../revisions";
import { sliceFilter } from "./slice-filter";

export const listSlices = useCase({
  permission: "evaluation.read",
  input: listQuery.extend({ datasetId: id }),
  async run({ datasetId, ...query }, { db, teamId }) {
    const dataset = await findDataset(db, teamId, datasetId);
    const where = { ...listFilter(teamId, query), datasetId };
    const slices = await db.slice.findMany({ where, include: LATEST_VERSION, ...newestPage(query) });

    const history = await renameHistory(db, datasetId);
    const rows = [];
    for (const { id, name, archivedAt, versions } of slices) {
      for (const latest of versions) {
        rows.push({
          id,
          name,
          version: latest.version,
          archived: archivedAt !== null,
          caseCount: await countCases(db, datasetId, dataset.version, latest.caseIds),
          filter: sliceFilter(latest, history),
        });
      }
    }
    return { rows, total: await db.slice.count({ where }) };
  },
});
