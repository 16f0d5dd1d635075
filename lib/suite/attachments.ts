// The attachments of this process's suites. Each is known by its hash, and read again whenever it is sent.
import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, rename, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import {
  attachmentPath,
  attachmentsIn,
  attachmentsOf,
  checkAttachmentSize,
  isAttachment,
  mapAttachments,
  MEDIA_TYPES,
  type Attachment,
  type FileMention,
} from "@/lib/core/case/attachment";
import type { Case } from "@/lib/core/case/cases";
import { AppError, invalid } from "@/lib/core/errors";
import type { Json } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { inlineFile } from "@/lib/engine/calls/attachment-marks";
import { attachmentFor, readMention } from "@/lib/files/attachments";
import { hashOf } from "@/lib/files/content-hash";
import type { Tree } from "./workspace/files";

/** By hash: the files that have held those bytes, the latest first, or the bytes that a case gave itself. */
const sources = new Map<string, (string | Buffer)[]>();

function addSource({ sha256 }: Attachment, source: string | Buffer): void {
  const files = (sources.get(sha256) ?? []).filter((other) => typeof other === "string" && other !== source);
  sources.set(sha256, [source, ...files]);
}

export async function readAttachment({ $file, sha256 }: Attachment): Promise<Buffer> {
  for (const source of sources.get(sha256) ?? []) {
    const bytes = typeof source === "string" ? await readFile(source).catch(() => undefined) : source;
    if (bytes && hashOf(bytes) === sha256) return bytes;
  }
  throw invalid(`The attachment ${quote($file)} has been changed or removed.`);
}

function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** The real path of a file that a case names. It must lie in `root` both as written and with its links followed. */
async function locate(file: string, root: string, base: string): Promise<string> {
  const outside = (how: string) =>
    invalid(`${quote(file)} ${how} outside ${path.resolve(root)}. Put the file itself in that folder.`);
  const realRoot = await realpath(root);
  const written = [base, root].map((folder) => path.resolve(folder, file));
  const places = written.filter((place) => isInside(root, place) || isInside(realRoot, place));
  if (places.length === 0) throw outside("is");

  const place = places.find((candidate) => existsSync(candidate));
  if (!place) throw invalid(`${quote(file)} is not there.`);
  const real = await realpath(place);
  if (!isInside(realRoot, real)) throw outside("is a link that leads");

  const stats = await stat(real);
  if (!stats.isFile()) throw invalid(`${quote(file)} is not a file.`);
  checkAttachmentSize(file, stats.size);
  return real;
}

/** Returns a function that reads what a case mentions. A path starts from `base`, or else from `root`. */
export function attacher(root: string, base = root): (mention: FileMention) => Promise<Attachment> {
  const known = new Map<string, Attachment>();
  const inline = new Set<string>();

  async function fromFile(file: string): Promise<Attachment> {
    try {
      const real = await locate(file, root, base);
      const attachment = attachmentFor(file, await readFile(real));
      addSource(attachment, real);
      known.set(file, attachment);
      return attachment;
    } catch (error) {
      if (error instanceof AppError) throw error;
      throw invalid(`${quote(file)} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
    }
  }

  return async (mention) => {
    const { file, bytes } = readMention(mention);
    // An export has a file's bytes only where it first mentions it.
    if (!bytes && isAttachment(mention) && inline.has(mention.sha256)) return mention;
    if (!bytes) return known.get(file) ?? fromFile(file);
    const attachment = attachmentFor(file, bytes);
    addSource(attachment, bytes);
    inline.add(attachment.sha256);
    return attachment;
  };
}

/** Each attachment of the cases, once for each content. */
export function distinctAttachments(cases: Case[]): Attachment[] {
  return [...new Map(cases.flatMap(attachmentsOf).map((item) => [item.sha256, item])).values()];
}

const keptFile = (folder: string, { sha256, mediaType }: Attachment) =>
  path.resolve(folder, `${sha256}.${MEDIA_TYPES[mediaType].extension}`);

/** Reads the cases' attachments from the copies in this folder from now on. */
export function findAttachmentsIn(folder: string, cases: Case[]): void {
  for (const attachment of distinctAttachments(cases)) addSource(attachment, keptFile(folder, attachment));
}

/** Copies the cases' attachments to a folder, so that a later change to the suite's files cannot reach the run. */
export async function keepAttachments(folder: string, cases: Case[]): Promise<void> {
  for (const attachment of distinctAttachments(cases)) {
    const file = keptFile(folder, attachment);
    if (existsSync(file)) continue;
    await mkdir(folder, { recursive: true });
    await writeFile(`${file}.new`, await readAttachment(attachment), { flush: true });
    await rename(`${file}.new`, file);
  }
  findAttachmentsIn(folder, cases);
}

/** A value for a function of the user's, with each attachment's content. Their JSON has `name`, `mediaType` and `base64`. */
export async function withAttachedFiles<Value extends Json>(value: Value): Promise<Value> {
  const attachments = attachmentsIn(value);
  if (attachments.length === 0) return value;
  const contents = new Map<string, Buffer>();
  for (const attachment of attachments)
    if (!contents.has(attachment.sha256)) contents.set(attachment.sha256, await readAttachment(attachment));

  return mapAttachments(value, (attachment) => {
    const bytes = Buffer.from(contents.get(attachment.sha256) ?? []);
    return Object.defineProperty(inlineFile(attachment, bytes.toString("base64")), "bytes", { value: bytes });
  });
}

/** A value's attachments as the files of a workspace, each at its `attachmentPath`. */
export async function attachmentTree(value: Json): Promise<Tree> {
  const tree: Tree = new Map();
  for (const attachment of attachmentsIn(value))
    tree.set(attachmentPath(attachment), await readAttachment(attachment));
  return tree;
}
