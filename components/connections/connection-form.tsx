"use client";

import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { z } from "zod";
import { saveConnectionAction } from "@/lib/actions/connections";
import type { ConnectionView } from "@/lib/actions/views";
import { CONNECTION_KINDS, connectionKind, connectionInput } from "@/lib/core/connection/schema";
import { useAction } from "../data/use-action";
import { useOnce } from "../data/use-once";
import { useRequest } from "../data/use-request";
import { useAfterCreate } from "../shell/use-after-create";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import {
  Form,
  FormError,
  SelectField,
  showRefusal,
  SubmitButton,
  TextField,
  useSchemaForm,
} from "../ui/form";
import { connectionInputOf, connectionValues } from "./connection-values";
import { ModelList } from "./model-list";
import { MoveWarning } from "./move-warning";
import { SecretFields } from "./secret-fields";

export function ConnectionForm({ saved }: { saved?: ConnectionView }) {
  const save = useAction(saveConnectionAction);
  const request = useRequest();
  const paths = usePaths();
  const afterCreate = useAfterCreate();

  const form = useSchemaForm(connectionInput, connectionValues(saved), (values) => ({
    connectionId: saved?.id,
    ...connectionInputOf(values),
  }));
  const kind = connectionKind(useWatch({ control: form.control, name: "kind" }));

  const test = useOnce({
    mutationFn: (input: z.output<typeof connectionInput>) => request("testConnection", input),
    onError: (error) => showRefusal(form, error),
  });

  async function submit(input: z.output<typeof connectionInput>) {
    const { id } = await save(input);
    toast(`Saved ${input.name}`);
    if (!saved) afterCreate(paths.item("connections", id));
  }

  /** Fills in the kind's usual base URL, unless the user has typed one. */
  function suggestBaseUrl(next: string) {
    if (["", kind.baseUrl].includes(form.getValues("baseUrl")))
      form.setValue("baseUrl", connectionKind(next).baseUrl ?? "");
  }

  const draft = { name: `connection ${saved?.id ?? "new"}`, version: saved?.editVersion ?? null };
  return (
    <div className="max-w-2xl" onChange={() => test.reset()}>
      <Form form={form} draft={draft} onSubmit={submit} disabled={saved?.sample}>
        <Panel title="Connection">
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField name="name" label="Name" autoFocus={!saved} />
            <SelectField
              name="kind"
              label="Kind"
              onInput={(event) => suggestBaseUrl(event.currentTarget.value)}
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
          <TextField name="baseUrl" label="Base URL" mono hint={kind.urlHint} />
          {saved && <MoveWarning saved={saved} />}
        </Panel>
        <SecretFields saved={saved} isApp={!kind.servesModels} />
        <ModelList kind={kind} />
        <Panel title="Limits" hint="They hold for all of this connection's calls together, on every worker.">
          <div className="grid gap-4 sm:grid-cols-3">
            <TextField name="maxConcurrency" label="Calls at once" numeric placeholder="No limit" />
            <TextField
              name="requestsPerMinute"
              label="Requests per minute"
              numeric
              placeholder="No limit"
              hint="Spread evenly."
            />
            <TextField
              name="timeoutSeconds"
              label="Time limit in seconds"
              numeric
              hint="A call that takes longer fails."
            />
          </div>
        </Panel>

        <FormError />
        {test.data && (
          <Callout tone={test.data.works === null ? "warn" : test.data.works ? "good" : "bad"}>
            {test.data.message}
          </Callout>
        )}
        <div className="flex gap-2">
          <SubmitButton>Save connection</SubmitButton>
          <Button busy={test.isPending} onClick={form.handleSubmit((input) => test.mutate(input))}>
            Test
          </Button>
        </div>
      </Form>
    </div>
  );
}
