"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Archive, ArchiveRestore } from "lucide-react";
import { toast } from "sonner";
import type { Action } from "@/lib/actions/action";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";

interface Props {
  action: Action<{ id: string; archived: boolean }, void>;
  item: { id: string; archived: boolean };
}

export function ArchiveButton({ action, item: { id, archived } }: Props) {
  const client = useQueryClient();
  const updateNotices = () => void client.invalidateQueries({ queryKey: ["findArchived"] });
  const undo = useActionButton(action, updateNotices);
  const change = useActionButton(action, (_, input) => {
    updateNotices();
    if (!input.archived) return toast("Restored");
    toast("Archived", { action: { label: "Undo", onClick: () => undo.mutate({ id, archived: false }) } });
  });

  return (
    <Button
      variant="ghost"
      icon={archived ? <ArchiveRestore /> : <Archive />}
      busy={change.isPending}
      onClick={() => change.mutate({ id, archived: !archived })}
    >
      {archived ? "Restore" : "Archive"}
    </Button>
  );
}
