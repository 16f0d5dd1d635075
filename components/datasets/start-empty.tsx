"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { createDatasetAction } from "@/lib/actions/datasets";
import { useAction } from "../data/use-action";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Field } from "../ui/field";
import { Input } from "../ui/inputs";
import { PromptDialog } from "../ui/prompt-dialog";

export function StartEmpty() {
  const [isOpen, setOpen] = useState(false);
  const create = useAction(createDatasetAction);
  const router = useRouter();
  const paths = usePaths();

  return (
    <>
      <Button onClick={() => setOpen(true)}>Start with an empty sheet</Button>
      {isOpen && (
        <PromptDialog
          title="New dataset"
          confirm="Create"
          onClose={() => setOpen(false)}
          onSubmit={async ({ name = "" }) => router.push(paths.dataset((await create({ name })).id))}
        >
          <Field label="Name">{(control) => <Input {...control} name="name" maxLength={100} />}</Field>
        </PromptDialog>
      )}
    </>
  );
}
