import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { id } from "@/lib/core/schemas/common";
import { columnMapping, uploadedFile, type ColumnMapping } from "@/lib/core/schemas/import";
import { previewValue } from "@/lib/core/shown";
import { casesFromTable } from "@/lib/files/cases";
import { readTable } from "@/lib/files/read-table";
import { cellAt, type Table } from "@/lib/files/table";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";
import { mappingFor } from "./mapping-for";
import { planMerge } from "./merge-cases";

const SHOWN_ROWS = 8;

export function previewTable(table: Table, mapping: ColumnMapping) {
  const rows = table.rows.slice(0, SHOWN_ROWS).map((row) => {
    const cells = table.columns.map((column) => cellAt(row, column));
    return cells.map((cell) => (cell === undefined ? null : previewValue(cell)));
  });
  return { mapping, rows, rowCount: table.rows.length, notes: table.notes };
}

/** Stores nothing. A fault that another mapping might cure comes back beside the columns, as `problem`. */
export const previewImport = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ file: uploadedFile, mapping: columnMapping.optional(), datasetId: id.optional() }),
  async run({ file, mapping: chosen, datasetId }, { db, teamId }) {
    const dataset = datasetId ? await findDataset(db, teamId, datasetId) : null;
    const table = await readTable(file);
    const mapping = await mappingFor(db, dataset?.id, table, chosen);

    const preview = previewTable(table, mapping);

    try {
      const { counts, writes } = await planMerge(db, dataset, casesFromTable(table, mapping));
      const idsOf = (isChange: boolean) =>
        writes
          .filter(({ replaces }) => !!replaces === isChange)
          .slice(0, SHOWN_ROWS)
          .map(({ item }) => item.id);
      return { ...preview, counts, examples: { added: idsOf(false), changed: idsOf(true) }, problem: null };
    } catch (error) {
      if (error instanceof AppError)
        return { ...preview, counts: null, examples: null, problem: error.message };
      throw error;
    }
  },
});
