"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Archive, ArchiveRestore } from "lucide-react";
import { toast } from "sonner";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";
import { ARCHIVABLE } from "./archivable";
import { useCan } from "./viewer";

interface Props {
  noun: keyof typeof ARCHIVABLE;
  item: { id: string; archived: boolean };
}

export function ArchiveButton({ noun, item: { id, archived } }: Props) {
  const { action, needs } = ARCHIVABLE[noun];
  const client = useQueryClient();
  const updateNotices = () => void client.invalidateQueries({ queryKey: ["findArchived"] });
  const undo = useActionButton(action, updateNotices);
  const change = useActionButton(action, (_, input) => {
    updateNotices();
    if (!input.archived) return toast("Restored");
    toast("Archived", { action: { label: "Undo", onClick: () => undo.mutate({ id, archived: false }) } });
  });

  if (!useCan(needs)) return null;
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
