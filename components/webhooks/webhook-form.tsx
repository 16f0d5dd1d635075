"use client";

import { useState } from "react";
import { toast } from "sonner";
import type { z } from "zod";
import type { WebhookRow } from "@/lib/actions/views";
import { createWebhookAction, updateWebhookAction } from "@/lib/actions/webhooks";
import { EVENT_TYPES, newWebhook, WEBHOOK_EVENTS, webhookChange } from "@/lib/core/webhook/schema";
import { useAction } from "../data/use-action";
import { OneTimeLink } from "../people/one-time-link";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";

const editedWebhook = webhookChange.omit({ webhookId: true });

interface Props {
  /** The webhook to edit. Without one, the form adds one. */
  saved?: WebhookRow;
  onDone(): void;
}

export function WebhookForm({ saved, onDone }: Props) {
  const create = useAction(createWebhookAction);
  const update = useAction(updateWebhookAction);
  const [made, setMade] = useState<{ name: string; secret: string }>();
  const form = useSchemaForm(
    saved ? editedWebhook : newWebhook,
    { name: saved?.name ?? "", url: "", events: saved?.events ?? EVENT_TYPES },
    (values) => ({ ...values, url: values.url.trim() || undefined }),
  );

  async function submit({ url = "", ...input }: z.output<typeof editedWebhook>) {
    const { secret } = await (saved
      ? update({ ...input, url: url || undefined, webhookId: saved.id })
      : create({ ...input, url }));
    if (!saved) form.reset();
    if (secret) return setMade({ name: input.name, secret });
    toast("Webhook saved");
    onDone();
  }

  if (made) {
    return (
      <Panel
        title="Copy the signing secret"
        hint="It is shown only now. Your own receiver checks requests with it. Slack does not need it."
      >
        <OneTimeLink label={made.name} hint="" link={made.secret} noun="Secret" />
        <Button className="justify-self-start" onClick={() => (setMade(undefined), onDone())}>
          Done
        </Button>
      </Panel>
    );
  }

  return (
    <Form
      form={form}
      draft={{ name: saved ? `webhook ${saved.id}` : "new webhook", version: saved?.editVersion ?? null }}
      onSubmit={submit}
    >
      <Panel title={saved ? "Edit the webhook" : "New webhook"}>
        <TextField name="name" label="Name" placeholder="Slack, #evals" autoFocus={!!saved} />
        <TextField
          name="url"
          label="Address"
          type="password"
          autoComplete="new-password"
          placeholder={saved?.shownUrl ?? "https://hooks.slack.com/services/…"}
          hint={
            saved
              ? "Leave it empty to keep it. A new address gets a new signing secret."
              : "A Slack incoming webhook's, or your own receiver's. It is encrypted, and never shown again."
          }
        />
        <fieldset className="grid min-w-0 grid-cols-1 gap-0.5">
          <legend className="mb-1 font-medium">Send when</legend>
          {EVENT_TYPES.map((type) => (
            <Checkbox key={type} value={type} {...form.register("events")}>
              {WEBHOOK_EVENTS[type]}
            </Checkbox>
          ))}
        </fieldset>
        <FormError name="events" />
        <FormError />
        <div className="flex gap-2">
          <SubmitButton>{saved ? "Save webhook" : "Add webhook"}</SubmitButton>
          {saved && <Button onClick={onDone}>Close</Button>}
        </div>
      </Panel>
    </Form>
  );
}
