"use client";

import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { createTeamAction, renameTeamAction } from "@/lib/actions/people";
import { consolePaths } from "@/lib/core/web/paths";
import { useAction } from "../data/use-action";
import { useViewer } from "../shell/viewer";
import { Button } from "../ui/button";
import { LabelledInput } from "../ui/labelled";
import { PromptDialog } from "../ui/prompt-dialog";

export function TeamButtons() {
  const { teamName } = useViewer();

  const [open, setOpen] = useState<"rename" | "create">();
  const rename = useAction(renameTeamAction);
  const create = useAction(createTeamAction);

  async function submit({ name = "" }, basedOn?: string) {
    if (open === "rename") return rename({ name, basedOn });
    window.location.assign(consolePaths((await create({ name })).place).list("members"));
  }

  return (
    <>
      <Button variant="ghost" icon={<Pencil />} onClick={() => setOpen("rename")}>
        Rename team
      </Button>
      <Button icon={<Plus />} onClick={() => setOpen("create")}>
        New team
      </Button>
      {open && (
        <PromptDialog
          title={open === "rename" ? "Rename team" : "New team"}
          confirm={open === "rename" ? "Rename" : "Create team"}
          version={open === "rename" ? teamName : undefined}
          onSubmit={submit}
          onClose={() => setOpen(undefined)}
        >
          <LabelledInput
            label="Team name"
            hint={
              open === "create" &&
              "It has its own members, data, connections and budget. You will be its admin."
            }
            name="name"
            defaultValue={open === "rename" ? teamName : ""}
          />
        </PromptDialog>
      )}
    </>
  );
}
