"use client";

import { useRouter } from "next/navigation";
import { createDatasetAction } from "@/lib/actions/datasets";
import { useAction } from "../data/use-action";
import { usePaths } from "../shell/viewer";
import { NameInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";

export function StartEmpty() {
  const create = useAction(createDatasetAction);
  const router = useRouter();
  const paths = usePaths();

  return (
    <PromptButton
      label="Start with an empty sheet"
      title="New dataset"
      confirm="Create"
      onSubmit={async ({ name = "" }) => router.push(paths.dataset((await create({ name })).id))}
    >
      <NameInput label="Name" />
    </PromptButton>
  );
}
