"use client";

import { History } from "lucide-react";
import { toast } from "sonner";
import { restoreVersionAction } from "@/lib/actions/datasets";
import { useActionButton } from "../data/use-action";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";

interface Props {
  datasetId: string;
  version: number;
  /** The latest version on screen. */
  latest: number;
}

export function RestoreButton({ datasetId, version, latest }: Props) {
  const restore = useActionButton(restoreVersionAction, (result) =>
    toast(
      result.isNew
        ? `Restored version ${version} as version ${result.version}`
        : `The latest version already has the cases of version ${version}`,
    ),
  );

  return (
    useCan("evaluation.manage") && (
      <Button
        variant="ghost"
        aria-label={`Restore version ${version}`}
        icon={<History />}
        busy={restore.isPending}
        onClick={() => restore.mutate({ datasetId, version, basedOn: String(latest) })}
      >
        Restore
      </Button>
    )
  );
}
