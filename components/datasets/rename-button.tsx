"use client";

import { Pencil } from "lucide-react";
import { renameDatasetAction } from "@/lib/actions/datasets";
import { useAction } from "../data/use-action";
import { NameInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";

export function RenameButton({ dataset }: { dataset: { id: string; name: string } }) {
  const rename = useAction(renameDatasetAction);

  return (
    <PromptButton
      label="Rename"
      button={{ variant: "ghost", icon: <Pencil /> }}
      title="Rename the dataset"
      confirm="Rename"
      version={dataset.name}
      onSubmit={({ name = "" }, basedOn) => rename({ datasetId: dataset.id, name, basedOn })}
    >
      <NameInput
        label="Name"
        hint="A suite uploads to the dataset of its own name. If one uploads here, rename it too."
        defaultValue={dataset.name}
      />
    </PromptButton>
  );
}
