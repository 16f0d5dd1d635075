import { randomUUID } from "node:crypto";
import type { z } from "zod";
import { MAX_FILE_BYTES } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import {
  BUNDLE_FORMAT,
  sessionRecord,
  type BundlePreview,
  type BundleReceipt,
  type Reconciliation,
} from "@/lib/core/suite/bundle";
import { stringifyJson } from "@/lib/core/values/json";
import { hashOf } from "@/lib/files/content-hash";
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
  for (const index of session.missingChunks) {
    const data = bytes.toString("base64", index * session.chunkBytes, (index + 1) * session.chunkBytes);
    await api.put(`${path}/chunks/${index}`, { data });
  }

  return session.id;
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
    commit: ({ previewHash }: BundlePreview, choices: Choices = {}) =>
      api.post<BundleReceipt>(`${path}/commit`, { ...choices, previewHash, requestKey: randomUUID() }),
    abort: () => api.delete(path),
  };
}
