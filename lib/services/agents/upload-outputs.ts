import { createHash } from "node:crypto";
import { v7 as newId } from "uuid";
import { z } from "zod";
import { uploadedFile } from "@/lib/core/dataset/import";
import { canonicalJson, parseJson, stringifyJson } from "@/lib/core/values/json";
import { storable } from "@/lib/core/values/text";
import { mapInTurns } from "@/lib/files/in-turns";
import { recordedFromTable, type RecordedFile } from "@/lib/files/recorded";
import type { Upload } from "@/lib/platform/database/client";
import { chunksInTurns } from "../chunks";
import { insertRows } from "../insert-rows";
import { onceForKey } from "../request-key";
import { readUpload } from "../uploads/read-upload";
import { useCase, type Context } from "../use-case";
import { scoreColumnsOf } from "./snapshots";

export function describeUpload(upload: Upload) {
  const { id, fileName, rowCount, repetitions } = upload;
  return { id, fileName, rowCount, repetitions, scoreColumns: scoreColumnsOf(upload) };
}

/** Stores a file of outputs for a recorded agent to name. The same file, sent again, is the same upload. */
export const uploadOutputs = useCase({
  permission: "agent.manage",
  input: z.strictObject({ file: uploadedFile }),
  async run({ file }, context) {
    const recorded = await recordedFromTable(await readUpload(file));
    const { rows, ...about } = recorded;
    const key = await hashInTurns([[file.name, about], ...rows], stringifyJson);
    const upload = await onceForKey(context, "upload", key, {}, async (storeReply) =>
      storeReply(context.db, describeUpload(await storeUpload(context, file.name, recorded))),
    );
    return { ...upload, notes: recorded.notes };
  },
});

async function hashInTurns<Item>(items: Item[], textOf: (item: Item) => string): Promise<string> {
  const hash = createHash("sha256");
  await mapInTurns(items, (item) => hash.update(textOf(item)));
  return hash.digest("hex");
}

async function storeUpload(
  { db, teamId, onProgress }: Context,
  fileName: string,
  { rows, scoreColumns }: Omit<RecordedFile, "notes">,
): Promise<Upload> {
  const records = await mapInTurns(rows, ({ recording, ...key }) => ({
    ...key,
    record: stringifyJson(recording),
  }));

  // The same outputs have the same hash in any order, and in any format that can hold them.
  const lines = await mapInTurns(records, ({ caseId, repetition, record }) =>
    canonicalJson([caseId, repetition, parseJson(record)]),
  );
  const contentHash = await hashInTurns(lines.sort(), String);

  const upload = await db.upload.create({
    data: {
      teamId,
      fileName: storable(fileName),
      contentHash,
      rowCount: rows.length,
      repetitions: rows.reduce((most, row) => Math.max(most, row.repetition), 1),
      scoreColumns: JSON.stringify(scoreColumns),
    },
  });
  for await (const chunk of chunksInTurns(records, { onProgress })) {
    await insertRows(
      db,
      "RecordedOutput",
      chunk.map((record) => ({ id: newId(), teamId, uploadId: upload.id, ...record })),
    );
  }
  return upload;
}
