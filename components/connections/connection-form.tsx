"use client";

import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { z } from "zod";
import { saveConnectionAction } from "@/lib/actions/connections";
import type { ConnectionView } from "@/lib/actions/views";
import { choiceOf, kindChoice } from "@/lib/core/connection/kind-choices";
import { connectionInput } from "@/lib/core/connection/schema";
import { useAction } from "../data/use-action";
import { useOnce } from "../data/use-once";
import { useRequest } from "../data/use-request";
import { useAfterCreate } from "../shell/use-after-create";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Form, showRefusal, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError } from "../ui/form-fields";
import { connectionInputOf, connectionValues } from "./connection-values";
import { KindFields } from "./kind-fields";
import { ModelList } from "./model-list";
import { MoreSettings } from "./more-settings";
import { MoveWarning } from "./move-warning";
import { KeyFields } from "./secret-fields";

export function ConnectionForm({ saved }: { saved?: ConnectionView }) {
  const save = useAction(saveConnectionAction);
  const request = useRequest();
  const paths = usePaths();
  const afterCreate = useAfterCreate();

  const form = useSchemaForm(connectionInput, connectionValues(saved), (values) => ({
    connectionId: saved?.id,
    ...connectionInputOf(values),
  }));
  const kind = useWatch({ control: form.control, name: "kind" });
  const choice = (saved && choiceOf(saved)) ?? kindChoice(kind);

  const test = useOnce({
    mutationFn: (input: z.output<typeof connectionInput>) => request("testConnection", input),
    onError: (error) => showRefusal(form, error),
  });

  async function submit(input: z.output<typeof connectionInput>) {
    const { id } = await save(input);
    toast(`Saved ${input.name}`);
    if (!saved) afterCreate(paths.item("connections", id));
  }

  const draft = { name: `connection ${saved?.id ?? "new"}`, version: saved?.editVersion ?? null };
  return (
    <div className="max-w-2xl" onChange={() => test.reset()}>
      <Form form={form} draft={draft} onSubmit={submit} disabled={saved?.sample}>
        <Panel title="Connection">
          <KindFields choice={choice} saved={saved} />
          {saved && <MoveWarning saved={saved} />}
          <KeyFields choice={choice} saved={saved} />
        </Panel>
        <ModelList choice={choice} />
        <MoreSettings saved={saved} />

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
