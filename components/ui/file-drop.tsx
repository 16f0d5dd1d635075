"use client";

import { FileText, Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import { FILE_EXTENSIONS } from "@/lib/core/dataset/import";
import { cn } from "./cn";
import { Spinner } from "./spinner";

interface Props {
  label: string;
  hint: ReactNode;
  chosen?: string;
  busy?: boolean;
  onChoose(file: File): void;
}

export function FileDrop({ label, hint, chosen, busy, onChoose }: Props) {
  const [isOver, setOver] = useState(false);
  const Icon = chosen ? FileText : Upload;

  return (
    <div
      className={cn(
        "relative flex items-center gap-3 rounded-lg border border-dashed border-control/70 bg-surface px-4 hover:bg-raised has-focus-visible:outline-2 has-focus-visible:outline-accent-ink",
        chosen ? "py-3" : "flex-col py-12 text-center",
        isOver && "border-accent-ink bg-accent-soft",
      )}
    >
      <span className="grid size-9 shrink-0 place-items-center rounded-md bg-raised text-muted">
        {busy ? <Spinner /> : <Icon aria-hidden />}
      </span>
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{chosen ?? "Drop a file here, or click to choose one"}</p>
        <p className="text-muted">{hint}</p>
      </div>
      {chosen && <span className="font-medium text-accent-ink">Replace</span>}
      <input
        type="file"
        aria-label={label}
        accept={[...FILE_EXTENSIONS, "gz"].map((extension) => `.${extension}`).join(",")}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          setOver(false);
          if (file) onChoose(file);
          // Clearing the input lets the user choose the same file again after fixing it.
          target.value = "";
        }}
      />
    </div>
  );
}
