import { getDataset } from "@/lib/services/datasets/get-dataset";
import { listCases } from "@/lib/services/datasets/list-cases";

/** The editor's first page, with each row as its id and the text of its cells. */
export async function gridOf(actor, query) {
  const { version } = await getDataset(actor, { datasetId: query.datasetId });
  const { columns, rows } = await listCases(actor, { version, ...query });
  return rows.map(({ caseId, cells }) => ({
    id: caseId,
    ...Object.fromEntries(cells.flatMap((cell, index) => (cell ? [[columns[index], cell.text]] : []))),
  }));
}

/** One case's part of a draft. A null empties a cell. */
export const typed = (caseId, texts) => ({
  caseId,
  cells: Object.entries(texts).map(([column, text]) => [
    column,
    text === null ? null : { text, isJson: false },
  ]),
});
