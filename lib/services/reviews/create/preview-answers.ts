import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { columnMapping, uploadedFile } from "@/lib/core/schemas/import";
import { answersFromTable, resolveAnswerMapping } from "@/lib/files/answers";
import { readTable } from "@/lib/files/read-table";
import { previewTable } from "../../datasets/preview-import";
import { useCase } from "../../use-case";

/** How a file of questions and answers would be read. It stores nothing. */
export const previewAnswers = useCase({
  permission: "review.manage",
  input: z.strictObject({ file: uploadedFile, mapping: columnMapping.optional() }),
  async run({ file, mapping: chosen }) {
    const table = await readTable(file);
    const mapping = resolveAnswerMapping(table, chosen);
    try {
      answersFromTable(table, mapping);
      return { ...previewTable(table, mapping), problem: null };
    } catch (error) {
      if (error instanceof AppError) return { ...previewTable(table, mapping), problem: error.message };
      throw error;
    }
  },
});
