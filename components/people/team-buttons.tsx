"use client";

import { Pencil, Plus } from "lucide-react";
import { createTeamAction, renameTeamAction } from "@/lib/actions/people";
import { consolePaths } from "@/lib/core/web/paths";
import { useAction } from "../data/use-action";
import { useViewer } from "../shell/viewer";
import { LabelledInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";

export function TeamButtons() {
  const { teamName } = useViewer();

  const rename = useAction(renameTeamAction);
  const create = useAction(createTeamAction);

  async function createAndOpen({ name = "" }) {
    window.location.assign(consolePaths((await create({ name })).place).list("members"));
  }

  return (
    <>
      <PromptButton
        label="Rename team"
        button={{ variant: "ghost", icon: <Pencil /> }}
        title="Rename team"
        confirm="Rename"
        version={teamName}
        onSubmit={({ name = "" }, basedOn) => rename({ name, basedOn })}
      >
        <LabelledInput label="Team name" name="name" defaultValue={teamName} />
      </PromptButton>
      <PromptButton
        label="New team"
        button={{ icon: <Plus /> }}
        title="New team"
        confirm="Create team"
        onSubmit={createAndOpen}
      >
        <LabelledInput
          label="Team name"
          hint="It has its own members, data, connections and budget. You will be its admin."
          name="name"
        />
      </PromptButton>
    </>
  );
}
