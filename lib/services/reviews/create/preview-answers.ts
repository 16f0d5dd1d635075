import { z } from "zod";
import { columnMapping, uploadedFile } from "@/lib/core/dataset/import";
import { answersFromTable, answerTable, resolveAnswerMapping } from "@/lib/files/answers";
import { previewFile } from "../../datasets/preview-file";
import { useCase } from "../../use-case";

/** How a file of questions and answers would be read. It stores nothing. */
export const previewAnswers = useCase({
  permission: "review.manage",
  input: z.strictObject({ file: uploadedFile, mapping: columnMapping.optional() }),
  run: ({ file, mapping: chosen }) =>
    previewFile(file, {
      async arrange(read) {
        const table = answerTable(read);
        return { table, mapping: resolveAnswerMapping(table, chosen) };
      },
      async rehearse(table, mapping) {
        answersFromTable(table, mapping);
        return { notes: table.notes, outcome: null };
      },
    }),
});
