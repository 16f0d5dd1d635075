"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import type { DeletionTarget } from "@/lib/core/deletion/schema";
import { useRequest, useRequestQuery } from "../data/use-request";
import { Button } from "../ui/button";
import { Callouts, ErrorCallout } from "../ui/callout";
import { NameInput } from "../ui/labelled";
import { PromptDialog } from "../ui/prompt-dialog";
import { Spinner } from "../ui/spinner";
import { usePaths } from "./viewer";

const CONTENTS = {
  dataset: "Every version of its cases is deleted.",
  experiment: "Its outputs, traces, files and scores are deleted.",
  review: "Its scenarios, labels and drafts are deleted.",
};

export default function DeleteButton(target: DeletionTarget) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="ghost" icon={<Trash2 />} onClick={() => setOpen(true)}>
        Delete for good
      </Button>
      {isOpen && <DeleteDialog target={target} onClose={() => setOpen(false)} />}
    </>
  );
}

function DeleteDialog({ target, onClose }: { target: DeletionTarget; onClose(): void }) {
  const { kind } = target;
  const request = useRequest();
  const client = useQueryClient();
  const router = useRouter();
  const paths = usePaths();
  const { data: plan, error, refetch } = useRequestQuery("previewDeletion", target, { staleTime: 0 });

  async function submit({ name = "" }: Record<string, string>) {
    await request("deleteForGood", { ...target, name, basedOn: plan?.version }).catch(async (refusal) => {
      await refetch();
      throw refusal;
    });
    toast(`The ${kind} is deleted`);
    router.replace(paths.list(`${kind}s`));
    router.refresh();
    void client.invalidateQueries({ refetchType: "none" });
  }

  return (
    <PromptDialog
      title={`Delete this ${kind} for good?`}
      confirm="Delete for good"
      disabled={!plan || plan.refusals.length > 0}
      onSubmit={submit}
      onClose={onClose}
    >
      <div tabIndex={0} className="grid max-h-[40dvh] grid-cols-1 gap-3 overflow-y-auto wrap-anywhere">
        <Callouts tone="bad" texts={plan?.refusals} />
        <p>{CONTENTS[kind]} This cannot be undone. Spend stays, and earlier backups still hold it.</p>
        {!plan && (error ? <ErrorCallout error={error} /> : <Spinner />)}
        {plan && plan.alsoDeleted.length > 0 && (
          <div>
            <p className="font-medium">These go with it:</p>
            <ul className="mt-1 list-disc pl-5">
              {plan.alsoDeleted.map((item, index) => (
                <li key={index}>{item}</li>
              ))}
            </ul>
          </div>
        )}
        <Callouts tone="warn" texts={plan?.effects} />
      </div>
      <NameInput label="Its name" hint={plan && `Type “${plan.name}” to confirm.`} autoFocus required />
    </PromptDialog>
  );
}
