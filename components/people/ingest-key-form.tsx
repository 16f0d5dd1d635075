"use client";

import { useState } from "react";
import { createIngestKeyAction } from "@/lib/actions/ingest-keys";
import { ingestKeyInput } from "@/lib/core/people/token";
import { useAction } from "../data/use-action";
import { useViewer } from "../shell/viewer";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { OneTimeLink } from "./one-time-link";

export function IngestKeyForm() {
  const { teamName } = useViewer();
  const create = useAction(createIngestKeyAction);
  const [made, setMade] = useState<{ name: string; key: string }>();
  const form = useSchemaForm(ingestKeyInput, { name: "" });

  async function submit({ name }: { name: string }) {
    setMade({ name, key: (await create({ name })).key });
    form.reset();
  }

  if (made) {
    return (
      <Panel
        title="Copy your key"
        hint="It is shown only now. Your app sends it as “Authorization: Bearer KEY”."
      >
        <OneTimeLink label={made.name} hint="" link={made.key} noun="Key" />
        <Button className="justify-self-start" onClick={() => setMade(undefined)}>
          Done
        </Button>
      </Panel>
    );
  }

  return (
    <Form form={form} draft={{ name: "new ingest key", version: null }} onSubmit={submit}>
      <Panel
        title="New ingest key"
        hint={`It sends traces and feedback to ${teamName}, and reads nothing. It lasts until it is revoked, even if you leave.`}
      >
        <TextField name="name" label="Name" placeholder="Support bot" />
        <FormError />
        <SubmitButton className="justify-self-start">Create the key</SubmitButton>
      </Panel>
    </Form>
  );
}
