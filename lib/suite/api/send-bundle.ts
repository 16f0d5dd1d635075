import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { z } from "zod";
import { attachmentsIn, MAX_ATTACHMENT_BYTES, type Attachment } from "@/lib/core/case/attachment";
import { MAX_FILE_BYTES } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import {
  BUNDLE_FORMAT,
  sessionRecord,
  type BundlePreview,
  type BundleReceipt,
  type Reconciliation,
} from "@/lib/core/suite/bundle";
import { stringifyJson, type Json } from "@/lib/core/values/json";
import { hashOf } from "@/lib/files/content-hash";
import { readAttachment } from "../attachments";
import type { Api } from "./client";

/** Sends a file in chunks, and gives the id of its session. */
export async function stageFile(api: Api, bytes: Buffer): Promise<string> {
  const sha256 = hashOf(bytes);
  const session = await api.post<z.output<typeof sessionRecord>>("/evaluation/bundles", {
    requestKey: randomUUID(),
    sha256,
    size: bytes.length,
  });
  const path = `/evaluation/bundles/${session.id}`;
  const { chunkBytes, chunksAtOnce, missingChunks } = session;
  for (const index of missingChunks.filter((index) => index % chunksAtOnce === 0)) {
    const data = bytes.toString("base64", index * chunkBytes, (index + chunksAtOnce) * chunkBytes);
    await api.put(`${path}/chunks/${index}`, { data });
  }

  return session.id;
}

/** A session that cannot be ended expires by itself. */
export const endSession = (api: Api, sessionId: string) =>
  api.delete(`/evaluation/bundles/${sessionId}`).catch(() => {});

/** Has the server take a staged file in by one of its session's routes, and ends the session. */
export function takeIn<Reply>(api: Api, sessionId: string, route: string, body: object = {}): Promise<Reply> {
  return api
    .post<Reply>(`/evaluation/bundles/${sessionId}/${route}`, body)
    .finally(() => endSession(api, sessionId));
}

export const sendDocument = async (api: Api, bytes: Buffer, route: string) =>
  takeIn(api, await stageFile(api, bytes), route);

/** As base64, so many bytes fit a staged file. */
const PER_DOCUMENT = { files: 500, bytes: MAX_ATTACHMENT_BYTES };

/** Sends those that the server lacks. */
export async function sendAttachments(api: Api, attachments: Attachment[]): Promise<void> {
  const left = new Map(attachments.map((attachment) => [attachment.sha256, attachment]));
  for (const all = [...left.keys()]; all.length > 0;) {
    const asked = { sha256s: all.splice(0, PER_DOCUMENT.files) };
    const missing = (await api.post<typeof asked>("/evaluation/attachments/missing", asked)).sha256s.flatMap(
      (sha256) => left.get(sha256) ?? [],
    );
    while (missing.length > 0) {
      let size = 0;
      const fitting = missing.filter((file) => (size += file.size) <= PER_DOCUMENT.bytes).length;
      const files = [];
      for (const file of missing.splice(0, Math.max(1, fitting)))
        files.push({ $file: file.$file, base64: (await readAttachment(file)).toString("base64") });
      await sendDocument(api, gzipSync(JSON.stringify(files), { level: 1 }), "attachments");
    }
  }
}

/** Stages a bundle, and gives the steps that can follow. */
export async function stageBundle(api: Api, bundle: object) {
  const bytes = Buffer.from(stringifyJson({ format: BUNDLE_FORMAT, ...bundle }));
  if (bytes.length > MAX_FILE_BYTES)
    throw invalid("The bundle would be larger than 16 MiB. Split the cases.");
  const path = `/evaluation/bundles/${await stageFile(api, bytes)}`;

  type Choices = Partial<Pick<Reconciliation, "resolutions">>;
  return {
    preview: (choices: Choices = {}) => api.post<BundlePreview>(`${path}/preview`, choices),
    async commit({ previewHash }: BundlePreview, choices: Choices = {}) {
      await sendAttachments(api, attachmentsIn(bundle as Json));
      return api.post<BundleReceipt>(`${path}/commit`, { ...choices, previewHash, requestKey: randomUUID() });
    },
    abort: () => api.delete(path),
  };
}
