import type { Case } from "@/lib/core/case/cases";
import { gridCell, type GridCell } from "@/lib/core/dataset/cell";
import { valueAt, type Column } from "@/lib/core/dataset/columns";
import { caseQuery } from "@/lib/core/dataset/schema";
import { turnsText, TURNS_COLUMN } from "@/lib/core/dataset/turns";
import { asText } from "@/lib/core/values/json";
import { pageQuery } from "@/lib/core/values/schemas";
import { preview } from "@/lib/core/values/text";
import { GRID_PAGE_SIZE, slicePage } from "@/lib/core/web/paging";
import { useCase } from "../use-case";
import { findVersion } from "./find-dataset";
import { casesAt, selectCaseIds, selectCases } from "./select-cases";

function cellOf(item: Case, column: Column): GridCell | null {
  const value = valueAt(item, column);
  const cell = gridCell(value);
  const turns = cell?.isCut && column === TURNS_COLUMN ? turnsText(asText(value)) : undefined;
  return cell && turns ? { ...cell, summary: preview(turns) } : cell;
}

/** One page of the grid. A row's cells are in the order of `columns`. */
export const listCases = useCase({
  permission: "evaluation.read",
  input: caseQuery.extend({ page: pageQuery.shape.page }),
  async run({ page, ...query }, { db, teamId }) {
    const { columns } = await findVersion(db, teamId, query.datasetId, query.version);
    const positions = await selectCases(db, query);

    const cases = await casesAt(db, query, slicePage(positions, page, GRID_PAGE_SIZE));
    const rows = cases.map((item) => ({
      caseId: item.id,
      cells: columns.map((column) => cellOf(item, column)),
    }));
    return { columns, rows, total: positions.length };
  },
});

/** The ids of all the matching cases, for "select all". */
export const listCaseIds = useCase({
  permission: "evaluation.read",
  input: caseQuery,
  async run(query, { db, teamId }) {
    await findVersion(db, teamId, query.datasetId, query.version);
    return selectCaseIds(db, query);
  },
});
