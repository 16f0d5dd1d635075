"use client";

import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { unreachable } from "@/components/data/use-action";
import { useViewer } from "@/components/shell/viewer";
import { ErrorCallout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Spinner } from "@/components/ui/spinner";
import { Labelled, Value } from "@/components/ui/value";
import { unwrap } from "@/lib/core/errors";
import { formatBytes } from "@/lib/core/values/format";
import { mediaTypeOf } from "@/lib/core/web/media";

interface Artifact {
  id: string;
  path: string;
  size: number;
}

const LARGEST_SHOWN = 2 ** 20;

function TextFile({ href }: { href: string }) {
  const { data, error } = useQuery({
    queryKey: [href],
    staleTime: Infinity,
    queryFn: () =>
      fetch(href).then(
        async (response) =>
          response.ok ? response.text() : unwrap<string>(await response.json().catch(unreachable)),
        unreachable,
      ),
  });
  if (data === undefined) return error ? <ErrorCallout error={error} /> : <Spinner />;
  return data.includes("\0") ? (
    <p className="text-muted">This file is not text.</p>
  ) : (
    <Value text={data} isJson />
  );
}

function ArtifactItem({ id, path, size }: Artifact) {
  const href = `/api/artifacts/${id}?teamId=${useViewer().teamId}`;
  const [kind] = mediaTypeOf(path).split("/");
  const [isOpen, setOpen] = useState(kind !== "text");

  return (
    <li className="grid grid-cols-1 gap-2 px-3 py-1.5">
      <div className="flex items-center gap-3">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex min-h-6 min-w-0 flex-1 items-center gap-1 text-left"
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight aria-hidden className={cn("text-muted", isOpen && "rotate-90")} />
          <span className="min-w-0 font-mono text-xs wrap-anywhere">{path}</span>
        </button>
        <a
          className="text-xs link"
          href={href}
          download={path.split("/").at(-1)}
          aria-label={`Download ${path}, ${formatBytes(size)}`}
        >
          {formatBytes(size)}
        </a>
      </div>
      {isOpen && kind === "image" && (
        // eslint-disable-next-line @next/next/no-img-element -- The optimizer has no session, and these need one.
        <img
          src={href}
          alt={path}
          loading="lazy"
          className="mb-1.5 max-h-96 max-w-full justify-self-start rounded-md border"
        />
      )}
      {isOpen && kind === "video" && (
        <video
          src={href}
          aria-label={path}
          controls
          preload="metadata"
          className="mb-1.5 max-h-96 max-w-full rounded-md"
        />
      )}
      {isOpen &&
        kind === "text" &&
        (size > LARGEST_SHOWN ? (
          <p className="text-muted">It is too large to show. Download it.</p>
        ) : (
          <TextFile href={href} />
        ))}
    </li>
  );
}

export function Artifacts({ files }: { files: Artifact[] }) {
  if (files.length === 0) return null;
  return (
    <Labelled label="Files">
      <ul className="divide-y rounded-md border">
        {files.map((file) => (
          <ArtifactItem key={file.id} {...file} />
        ))}
      </ul>
    </Labelled>
  );
}
