"use client";

import { useMutation } from "@tanstack/react-query";
import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { z } from "zod";
import { saveConnectionAction } from "@/lib/actions/connections";
import type { ConnectionView } from "@/lib/actions/views";
import {
  CONNECTION_KINDS,
  connectionInput,
  type ConnectionKind,
  type ModelListing,
} from "@/lib/core/schemas/connection";
import { useAction } from "../data/use-action";
import { useRequest } from "../data/use-request";
import { useAfterCreate } from "../shell/use-after-create";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import {
  CheckboxField,
  Form,
  FormError,
  SelectField,
  showRefusal,
  TextField,
  useSchemaForm,
} from "../ui/form";
import { ModelList } from "./model-list";

const URL_HINTS: Record<ConnectionKind, string> = {
  openai: "OpenAI, or any server with its chat API, such as http://127.0.0.1:11434/v1 for Ollama.",
  anthropic: "Change it only if you go through a gateway.",
  google: "The Gemini API. Change it only if you go through a gateway.",
  azure: "Your resource's endpoint, such as https://my-resource.openai.azure.com.",
  http: "Your app, such as http://127.0.0.1:4000. Agents can call any path below it.",
};

function valuesOf(saved?: ConnectionView) {
  const models: ModelListing[] = saved?.models.length ? saved.models : [{ name: "" }];
  const {
    name = "",
    kind = "openai",
    baseUrl = CONNECTION_KINDS.openai.baseUrl,
    timeoutSeconds = 120,
  } = saved ?? {};
  return { name, kind, baseUrl, timeoutSeconds, models, apiKey: "", removeKey: false };
}

export function ConnectionForm({ saved }: { saved?: ConnectionView }) {
  const save = useAction(saveConnectionAction);
  const request = useRequest();
  const paths = usePaths();
  const afterCreate = useAfterCreate();

  const form = useSchemaForm(connectionInput, valuesOf(saved), ({ apiKey, removeKey, models, ...values }) => {
    // Blank rows at the end are ones that were never filled in.
    const last = models.findLastIndex((model) =>
      Object.values(model).some((value) => value !== "" && value !== undefined),
    );
    return {
      ...values,
      connectionId: saved?.id,
      apiKey: removeKey ? "" : apiKey.trim() || undefined,
      models: values.kind === "http" ? [] : models.slice(0, last + 1),
    };
  });
  const kind = useWatch({ control: form.control, name: "kind" });

  const test = useMutation({
    mutationFn: (input: z.output<typeof connectionInput>) => request("testConnection", input),
    onError: (error) => showRefusal(form, error),
  });

  async function submit(input: z.output<typeof connectionInput>) {
    const { id } = await save(input);
    toast(`Saved ${input.name}`);
    if (saved) form.resetField("apiKey");
    else afterCreate(paths.item("connections", id));
  }

  return (
    <div className="max-w-2xl" onChange={() => test.reset()}>
      <Form form={form} onSubmit={submit} disabled={saved?.sample}>
        <Panel title="Connection">
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField name="name" label="Name" autoFocus={!saved} />
            <SelectField
              name="kind"
              label="Kind"
              onInput={({ currentTarget }) =>
                form.setValue("baseUrl", CONNECTION_KINDS[currentTarget.value as ConnectionKind].baseUrl)
              }
            >
              {Object.entries(CONNECTION_KINDS)
                .filter(([value]) => !saved || value === saved.kind)
                .map(([value, { label }]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
            </SelectField>
          </div>
          <TextField name="baseUrl" label="Base URL" mono hint={URL_HINTS[kind]} />
          <TextField
            name="apiKey"
            label="API key"
            type="password"
            autoComplete="new-password"
            optional
            placeholder={saved?.hasKey ? "Saved. Type here to replace it." : undefined}
            hint={`Stored encrypted, and never shown again.${kind === "http" ? " Sent as a bearer token." : ""}`}
          />
          {saved?.hasKey && <CheckboxField name="removeKey">Remove the saved key</CheckboxField>}
          <TextField
            name="timeoutSeconds"
            label="Time limit in seconds"
            numeric
            className="sm:w-1/2"
            hint="A call that takes longer fails."
          />
        </Panel>

        {kind !== "http" && <ModelList isAzure={kind === "azure"} />}

        <FormError />
        {test.data && <Callout tone={test.data.works ? "good" : "bad"}>{test.data.message}</Callout>}
        <div className="flex gap-2">
          <Button type="submit" variant="primary" busy={form.formState.isSubmitting}>
            Save connection
          </Button>
          <Button busy={test.isPending} onClick={form.handleSubmit((input) => test.mutate(input))}>
            Test
          </Button>
        </div>
      </Form>
    </div>
  );
}
