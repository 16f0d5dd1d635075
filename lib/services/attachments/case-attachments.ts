// How attachments come in with cases, and go out with them. The server never reads one by its path.
import {
  attachmentsOf,
  fileMentionsOf,
  isAttachment,
  mapFileMentions,
  type Attachment,
} from "@/lib/core/case/attachment";
import type { Case } from "@/lib/core/case/cases";
import { invalid, messageOf } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import { DAY_MS } from "@/lib/core/values/time";
import { attachmentFor, readMention, withAttachments } from "@/lib/files/attachments";
import type { Db } from "@/lib/platform/database/client";

/** By hash, the files that came with some cases and are still to be stored. */
export type NewFiles = Map<string, Attachment & { bytes: Uint8Array }>;

/** The case with a reference in place of each file. One that carries its bytes is added to `files`. */
export function withReferences(item: Case, files: NewFiles): Promise<Case> {
  return withAttachments(item, async (mention) => {
    const { file, bytes } = readMention(mention);
    if (bytes) {
      const attachment = attachmentFor(file, bytes);
      files.set(attachment.sha256, { ...attachment, bytes });
      return attachment;
    }
    if (!isAttachment(mention))
      throw invalid(
        `The server reads no file by its path, as ${quote(file)} is given. Attach it in the case's sheet, give its “base64”, or send a suite with assay push.`,
      );
    const { $file, mediaType, size, sha256 } = mention;
    return { $file, mediaType, size, sha256 };
  }).catch((error: unknown) => {
    throw invalid(`The case ${quote(item.id)}: ${messageOf(error)}`);
  });
}

const UNSAVED_DAYS = 30;

export async function storeFiles(db: Db, teamId: string, files: NewFiles = new Map()): Promise<void> {
  if (files.size === 0) return;
  const createdAt = { lt: new Date(Date.now() - UNSAVED_DAYS * DAY_MS) };
  await db.attachment.deleteMany({ where: { teamId, usedAt: null, createdAt } });
  for (const { sha256, mediaType, size, bytes } of files.values())
    await db.attachment.createMany({
      data: { teamId, sha256, mediaType, size, bytes: Buffer.from(bytes) },
      skipDuplicates: true,
    });
}

/** Refuses cases that name a file which is not here. It belongs in the transaction that writes them. */
export async function claimAttachments(tx: Db, teamId: string, cases: Case[]): Promise<void> {
  const named = cases.flatMap(attachmentsOf);
  if (named.length === 0) return;

  const rows = await tx.attachment.updateManyAndReturn({
    where: { teamId, sha256: { in: [...new Set(named.map(({ sha256 }) => sha256))] }, bytes: { not: null } },
    data: { usedAt: new Date() },
    select: { sha256: true, mediaType: true, size: true },
  });
  const keyOf = ({ sha256, mediaType, size }: (typeof rows)[number]) => `${sha256} ${mediaType} ${size}`;
  const held = new Set(rows.map(keyOf));
  const lacking = named.find((attachment) => !held.has(keyOf(attachment)));
  if (lacking)
    throw invalid(
      `The attachment ${quote(lacking.$file)} has been erased, or was never stored here. A dataset's export in JSON or YAML carries its files, and a spreadsheet only names them.`,
    );
}

export async function readAttachment(
  db: Db,
  teamId: string,
  { sha256 }: Pick<Attachment, "sha256">,
): Promise<Buffer> {
  const { bytes } = (await db.attachment.findFirst({ where: { teamId, sha256 } })) ?? {};
  if (!bytes) throw invalid("It has been erased or deleted.");
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The cases with each file's bytes in its first mention. Such a case is a batch of its own, to spare memory. */
export async function* withBytesOnce(
  db: Db,
  teamId: string,
  batches: AsyncIterable<Case[]>,
): AsyncGenerator<Case[]> {
  const given = new Set<string>();
  for await (const batch of batches) {
    if (batch.every((item) => fileMentionsOf(item).length === 0)) yield batch;
    else
      for (const item of batch) {
        const contents = new Map<unknown, string>();
        for (const attachment of attachmentsOf(item).filter(({ sha256 }) => !given.has(sha256))) {
          contents.set(attachment.sha256, (await readAttachment(db, teamId, attachment)).toString("base64"));
          given.add(attachment.sha256);
        }
        yield [
          mapFileMentions(item, (mention) => {
            const base64 = contents.get(mention.sha256);
            contents.delete(mention.sha256);
            return base64 ? { ...mention, base64 } : mention;
          }),
        ];
      }
  }
}
