import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { id } from "@/lib/core/schemas/common";
import { columnMapping, uploadedFile } from "@/lib/core/schemas/import";
import { previewValue } from "@/lib/core/shown";
import { casesFromTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";
import { cellAt } from "@/lib/files/table";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";
import { planMerge } from "./plan-merge";

const SHOWN_ROWS = 8;

/** Stores nothing. A fault that another mapping might cure comes back beside the columns, as `problem`. */
export const previewImport = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ file: uploadedFile, mapping: columnMapping.optional(), datasetId: id.optional() }),
  async run({ file, mapping: chosen, datasetId }, { db, teamId }) {
    const dataset = datasetId ? await findDataset(db, teamId, datasetId) : null;
    const table = readTable(file);
    const mapping = resolveMapping(table, chosen);

    const rows = table.rows.slice(0, SHOWN_ROWS).map((row) => {
      const cells = table.columns.map((column) => cellAt(row, column));
      return cells.map((cell) => (cell === undefined ? null : previewValue(cell)));
    });
    const preview = { mapping, rows, rowCount: table.rows.length, notes: table.notes };

    try {
      const { counts } = await planMerge(db, dataset, casesFromTable(table, mapping));
      return { ...preview, counts, problem: null };
    } catch (error) {
      if (error instanceof AppError) return { ...preview, counts: null, problem: error.message };
      throw error;
    }
  },
});
