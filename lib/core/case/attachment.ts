// A picture or a PDF in a case. The case holds a reference, and the bytes are stored apart, under their hash.
import { invalid } from "../errors";
import { formatBytes } from "../values/format";
import { isJsonObject, type Json, type JsonObject } from "../values/json";
import { quote } from "../values/text";
import type { Case } from "./cases";

export const MEDIA_TYPES = {
  "image/png": { label: "PNG", extension: "png" },
  "image/jpeg": { label: "JPEG", extension: "jpg" },
  "image/gif": { label: "GIF", extension: "gif" },
  "image/webp": { label: "WebP", extension: "webp" },
  "application/pdf": { label: "PDF", extension: "pdf" },
} as const;

export type MediaType = keyof typeof MEDIA_TYPES;

export const MAX_ATTACHMENT_BYTES = 10 * 2 ** 20;

export function checkAttachmentSize(name: string, size: number): void {
  if (size > MAX_ATTACHMENT_BYTES)
    throw invalid(`${quote(name)} is larger than 10 MiB, the most for an attachment.`);
}

/** `$file` is the file's name, with no folder. */
export type Attachment = { $file: string; mediaType: MediaType; size: number; sha256: string };

/** What someone wrote for an attachment, which may still be only a path. */
export type FileMention = JsonObject & { $file: Json };

export const isFileMention = (value: unknown): value is FileMention =>
  isJsonObject(value) && Object.hasOwn(value, "$file");

export const SHA256 = /^[\da-f]{64}$/;

/** A name that is safe as one segment of a path. */
export const isFileName = (name: string) => /^(?!\.\.?$)[^/\\\p{Cc}\p{Cs}]{1,200}$/u.test(name);

export function isAttachment(value: unknown): value is Attachment {
  if (!isFileMention(value)) return false;
  const { $file, mediaType, size, sha256 } = value;
  return (
    typeof $file === "string" &&
    isFileName($file) &&
    typeof mediaType === "string" &&
    Object.hasOwn(MEDIA_TYPES, mediaType) &&
    typeof size === "number" &&
    typeof sha256 === "string" &&
    SHA256.test(sha256)
  );
}

export const isPicture = ({ mediaType }: Pick<Attachment, "mediaType">) => mediaType.startsWith("image/");

function collectMentions(value: unknown, found: FileMention[]): FileMention[] {
  if (isFileMention(value)) found.push(value);
  else if (typeof value === "object" && value !== null)
    for (const item of Object.values(value)) collectMentions(item, found);
  return found;
}

export const fileMentionsIn = (value: Json | undefined) => collectMentions(value, []);

export const attachmentsIn = (value: Json | undefined): Attachment[] =>
  fileMentionsIn(value).filter((mention) => isAttachment(mention));

function replaceIn(value: Json, replace: (mention: FileMention) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => replaceIn(item, replace));
  if (isFileMention(value)) return replace(value);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, replaceIn(item, replace)]));
}

/** A value with no attachment is returned itself, not a copy. */
export function mapAttachments<Value extends Json>(
  value: Value,
  replace: (attachment: Attachment) => Json,
): Value {
  if (fileMentionsIn(value).length === 0) return value;
  return replaceIn(value, (mention) => (isAttachment(mention) ? replace(mention) : mention)) as Value;
}

type Attaching = Pick<Case, "input" | "expected" | "metadata">;

/** A case's own settings hold no attachment: a workspace's file may well be called `$file`. */
export const fileMentionsOf = ({ input, expected, metadata }: Attaching) =>
  [input, expected, metadata].flatMap(fileMentionsIn);

export const attachmentsOf = (item: Attaching): Attachment[] =>
  fileMentionsOf(item).filter((mention) => isAttachment(mention));

export function mapFileMentions<Item extends Attaching>(
  item: Item,
  replace: (mention: FileMention) => Json,
): Item {
  const { input, expected, metadata } = item;
  return {
    ...item,
    input: replaceIn(input, replace),
    ...(expected !== undefined && { expected: replaceIn(expected, replace) }),
    metadata: replaceIn(metadata, replace),
  };
}

/** The value with each attachment as its name in brackets. */
export const withAttachmentsNamed = <Value extends Json>(value: Value) =>
  mapAttachments(value, ({ $file }) => `[${$file}]`);

/** Where an attachment lies in a workspace or an export. Two files of one name have a folder each. */
export const attachmentPath = ({ $file, sha256 }: Attachment) =>
  `attachments/${sha256.slice(0, 12)}/${$file}`;

/** Such as "PNG, 12 KiB". */
export const describeAttachment = ({ mediaType, size }: Attachment) =>
  `${MEDIA_TYPES[mediaType].label}, ${formatBytes(size)}`;
