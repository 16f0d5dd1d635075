import { FileText } from "lucide-react";
import {
  attachmentsIn,
  describeAttachment,
  isAttachment,
  isPicture,
  withAttachmentsNamed,
  type Attachment,
} from "@/lib/core/case/attachment";
import type { Json } from "@/lib/core/values/json";
import type { Shown } from "@/lib/core/values/shown";
import { useViewer } from "../shell/viewer";

/** The attachments in a value. `rest` is the value with each as its name, unless it has nothing else. */
export function filesIn({ text, isJson }: Shown): { files: Attachment[]; rest?: string } | undefined {
  if (!isJson || !text.includes('"$file"')) return undefined;
  try {
    const value = JSON.parse(text) as Json;
    const files = attachmentsIn(value);
    if (files.length === 0) return undefined;
    return {
      files,
      rest: [value].flat().every(isAttachment)
        ? undefined
        : JSON.stringify(withAttachmentsNamed(value), null, 2),
    };
  } catch {
    // The text is cut short, or is being typed.
    return undefined;
  }
}

function useAttachmentUrl({ sha256, $file }: Attachment): string {
  return `/api/attachments/${sha256}/${encodeURIComponent($file)}?teamId=${useViewer().teamId}`;
}

/** A picture at the size that `className` gives it, or else an icon. */
export function Thumbnail({ file, className }: { file: Attachment; className: string }) {
  const address = useAttachmentUrl(file);
  if (!isPicture(file)) return <FileText aria-hidden className="size-4 shrink-0 text-muted" />;
  // The image optimizer would keep a copy that no erasure reaches.
  // eslint-disable-next-line @next/next/no-img-element
  return <img src={address} alt="" loading="lazy" className={`rounded border bg-white ${className}`} />;
}

function AttachedFile({ file, isSmall }: { file: Attachment; isSmall: boolean }) {
  return (
    <a
      href={useAttachmentUrl(file)}
      target="_blank"
      rel="noreferrer"
      className={`group flex max-w-full min-w-0 gap-1.5 ${isPicture(file) ? "flex-col items-start" : "items-center"}`}
    >
      <Thumbnail file={file} className={`max-w-full ${isSmall ? "max-h-24" : "max-h-96"}`} />
      <span className="text-xs/6 wrap-anywhere">
        <span className="link">{file.$file}</span>{" "}
        <span className="text-muted">{describeAttachment(file)}</span>
      </span>
    </a>
  );
}

export function Attachments({ files, isSmall = false }: { files: Attachment[]; isSmall?: boolean }) {
  return (
    <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
      {files.map((file, index) => (
        <AttachedFile key={index} {...{ file, isSmall }} />
      ))}
    </div>
  );
}
