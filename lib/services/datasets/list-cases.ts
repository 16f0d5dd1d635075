import { gridCell } from "@/lib/core/dataset/cell";
import { valueAt } from "@/lib/core/dataset/columns";
import { GRID_PAGE_SIZE, slicePage } from "@/lib/core/paging";
import { pageQuery } from "@/lib/core/schemas/common";
import { caseQuery } from "@/lib/core/schemas/dataset";
import { useCase } from "../use-case";
import { findVersion } from "./find-dataset";
import { caseOf } from "./revisions";
import { revisionsAt, selectCaseIds, selectCases } from "./select-cases";

/** One page of the grid. A row's cells are in the order of `columns`. */
export const listCases = useCase({
  permission: "evaluation.read",
  input: caseQuery.extend({ page: pageQuery.shape.page }),
  async run({ page, ...query }, { db, teamId }) {
    const { columns } = await findVersion(db, teamId, query.datasetId, query.version);
    const positions = await selectCases(db, query);

    const rows = [];
    for await (const revisions of revisionsAt(db, query, slicePage(positions, page, GRID_PAGE_SIZE))) {
      rows.push(
        ...revisions.map(caseOf).map((item) => ({
          caseId: item.id,
          cells: columns.map((column) => gridCell(valueAt(item, column))),
        })),
      );
    }
    return { columns, rows, total: positions.length };
  },
});

/** Every match, for "select all". */
export const listCaseIds = useCase({
  permission: "evaluation.read",
  input: caseQuery,
  async run(query, { db, teamId }) {
    await findVersion(db, teamId, query.datasetId, query.version);
    return selectCaseIds(db, query);
  },
});
