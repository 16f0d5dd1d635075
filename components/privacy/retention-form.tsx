"use client";

import { useState } from "react";
import { toast } from "sonner";
import type { z } from "zod";
import { setRetentionAction } from "@/lib/actions/privacy-settings";
import type { RequestOutput } from "@/lib/actions/requests";
import { retentionInput } from "@/lib/core/privacy/schema";
import { plural } from "@/lib/core/values/text";
import { useAction } from "../data/use-action";
import { useRequest } from "../data/use-request";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { LazyPromptDialog } from "../ui/lazy-prompt-dialog";

type Change = z.output<typeof retentionInput>;

export function RetentionForm({ days, version }: { days: number | null; version: string }) {
  const request = useRequest();
  const setRetention = useAction(setRetentionAction);
  const [asked, setAsked] = useState<{ change: Change; days: number } & RequestOutput<"previewRetention">>();
  const form = useSchemaForm(retentionInput, { days: days ?? undefined }, (values) => ({
    days: values.days ?? null,
  }));

  const save = (change: Change) => setRetention(change).then(() => toast("Retention saved"));

  async function submit(change: Change) {
    if (change.days === null || change.days === days) return save(change);
    setAsked({ change, days: change.days, ...(await request("previewRetention", { days: change.days })) });
  }

  return (
    <>
      <Form form={form} draft={{ name: "retention", version }} onSubmit={submit}>
        <Panel
          title="Retention"
          hint={
            days === null
              ? "Production traces are kept for ever."
              : `Production traces are deleted ${plural(days, "day")} after they arrive.`
          }
        >
          <TextField
            name="days"
            label="Days to keep a trace"
            numeric
            placeholder="For ever"
            hint="Labelled traces stay, as do those in an open review or being graded. So do cases made from traces."
          />
          <FormError />
          <SubmitButton className="justify-self-start">Save retention</SubmitButton>
        </Panel>
      </Form>
      {asked && (
        <LazyPromptDialog
          title={`Keep traces for ${plural(asked.days, "day")}?`}
          confirm={asked.expired > 0 ? `Delete ${plural(asked.expired, "trace")}` : "Set retention"}
          onSubmit={() => save(asked.change)}
          onClose={() => setAsked(undefined)}
        >
          <p>
            {asked.expired > 0
              ? `${plural(asked.expired, "trace")} would go within minutes`
              : "No trace would go yet"}
            {asked.spared > 0 && `, and ${plural(asked.spared, "other")} as old would be spared`}. From then
            on, each is deleted at that age with its scores and feedback. This cannot be undone.
          </p>
        </LazyPromptDialog>
      )}
    </>
  );
}
