import { v5 } from "uuid";
import { z } from "zod";
import { uploadedFile, type UploadedFile } from "@/lib/core/dataset/import";
import { logMapping, type LogMapping } from "@/lib/core/production/log-columns";
import { storable } from "@/lib/core/values/text";
import { resolveLogMapping } from "@/lib/files/chat-logs/columns";
import { spansOfLog } from "@/lib/files/chat-logs/log-spans";
import { logsFromTable, type ChatLog } from "@/lib/files/chat-logs/read-logs";
import { chunksOf, chunksInTurns } from "../chunks";
import { previewFile } from "../datasets/preview-file";
import { storeSpans } from "../traces/store-spans";
import { traceRowId } from "../traces/trace-id";
import { readUpload } from "../uploads/read-upload";
import { useCase, type Context } from "../use-case";
import { storeFeedback } from "./store-feedback";

const input = z.strictObject({ file: uploadedFile, mapping: logMapping.optional() });

/** The traces that the team has for these logs, in their order. */
async function storedTraces({ db, teamId }: Context, logs: ChatLog[]) {
  const stored = [];
  for (const chunk of chunksOf(logs)) {
    const ids = chunk.map(({ traceId }) => traceRowId(teamId, traceId));
    const rows = await db.productionTrace.findMany({
      where: { id: { in: ids } },
      select: { id: true, importId: true, erasedAt: true, spanCount: true },
    });
    const byId = new Map(
      rows.filter(({ spanCount, erasedAt }) => spanCount > 0 || erasedAt).map((row) => [row.id, row]),
    );
    for (const [index, id] of ids.entries()) {
      const trace = byId.get(id);
      if (trace) stored.push({ ...trace, row: chunk[index]?.row });
    }
  }
  return stored;
}

/** How a file of chat logs would be read. It stores nothing. */
export const previewTraces = useCase({
  permission: "evaluation.manage",
  input,
  run: ({ file, mapping: chosen }, context) =>
    previewFile(file, {
      async arrange(table) {
        const { mapping, notes } = resolveLogMapping(table, chosen);
        return { table: { ...table, notes: [...table.notes, ...notes] }, mapping };
      },
      async rehearse(table, mapping) {
        const logs = await logsFromTable(table, mapping);
        const known = (await storedTraces(context, logs)).length;
        const withFeedback = logs.filter(({ feedback }) => feedback.length > 0).length;
        return { notes: table.notes, outcome: { added: logs.length - known, known, withFeedback } };
      },
    }),
});

/**
 * Stores a trace for each row, once the whole file has been read without a fault. A row that the team already has
 * changes only its feedback, so an import that was cut short is finished by repeating it.
 */
export async function storeChatLogs(context: Context, file: UploadedFile, chosen?: LogMapping) {
  const { db, teamId } = context;
  const table = await readUpload(file);
  const logs = await logsFromTable(table, resolveLogMapping(table, chosen).mapping);
  const known = (await storedTraces(context, logs)).length;
  const importId = v5(logs.map(({ traceId }) => traceId).join(""), teamId);
  if (known < logs.length)
    await db.traceImport.createMany({
      data: { id: importId, teamId, name: storable(file.name) },
      skipDuplicates: true,
    });

  // Rows with no time end now, a millisecond apart, which keeps the file's order.
  let startMs = Date.now() - logs.length;
  const refusals = new Set<string>();
  for await (const chunk of chunksInTurns(logs, context, 200)) {
    const spans = chunk.flatMap((log) => spansOfLog(log, ++startMs));
    for (const reason of (await storeSpans(db, teamId, { spans, logs: [] }, { importId })).refusals)
      refusals.add(reason);
    await storeFeedback(
      db,
      teamId,
      chunk.flatMap(({ feedback }) => feedback),
    );
  }

  const stored = await storedTraces(context, logs);
  const kept = stored.filter(({ erasedAt }) => !erasedAt);
  return {
    importId: known < logs.length ? importId : (kept[0]?.importId ?? null),
    added: Math.max(0, stored.length - known),
    known,
    /** Why some rows, or parts of them, were left out. */
    refusals: [...refusals],
    /** In the file's order. */
    traces: kept.map(({ id, row }) => ({ traceId: id, row })),
  };
}

export const importTraces = useCase({
  permission: "evaluation.manage",
  input,
  async run({ file, mapping }, context) {
    const { traces, ...outcome } = await storeChatLogs(context, file, mapping);
    return outcome;
  },
});
