"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { z } from "zod";
import { usePrepareLaunch } from "@/components/launching/launch-draft";
import { saveAgentAction } from "@/lib/actions/agents";
import type { ConnectionChoice, DatasetChoice, UploadView } from "@/lib/actions/views";
import { agentInput, kindOf, type AgentConfig } from "@/lib/core/agent/schema";
import { useAction } from "../data/use-action";
import { useAfterCreate } from "../shell/use-after-create";
import { useCan, usePaths } from "../shell/viewer";
import { Panel, WithAside } from "../ui/card";
import { ChoiceCards } from "../ui/choice-cards";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { useRevisionDraft, type Revision } from "../ui/use-revision-draft";
import { configInput, configValues, KIND_FORMS } from "./kinds/forms";
import { RequestPreview } from "./request-preview";

const KINDS = Object.fromEntries(
  Object.entries(KIND_FORMS).flatMap(([kind, form]) =>
    form ? [[kind, { title: kindOf({ kind }).label, hint: form.hint }]] : [],
  ),
);

interface Props {
  saved?: Revision & {
    name: string;
    config: AgentConfig;
    upload: UploadView | null;
    latestSnapshotId?: string;
  };
  connections: ConnectionChoice[];
  datasets: DatasetChoice[];
}

export function AgentForm({ saved, connections, datasets }: Props) {
  const save = useAction(saveAgentAction);
  const paths = usePaths();
  const router = useRouter();
  const afterCreate = useAfterCreate();
  const prepareLaunch = usePrepareLaunch();
  const canEdit = useCan("agent.manage");

  const [dataset, setDataset] = useState(datasets[0]);
  const draft = { ...useRevisionDraft("agent", saved), derived: "upload" };
  const values = {
    name: saved?.name ?? "",
    /** A summary of the uploaded file that `config` refers to. */
    upload: saved?.upload ?? null,
    config: configValues(saved?.config, { connections, fields: datasets[0]?.fields ?? [] }),
  };
  const form = useSchemaForm(agentInput, values, ({ name, config }) => ({
    agentId: saved?.id,
    name,
    config: configInput(config),
  }));
  const { Fields, help } = KIND_FORMS[useWatch({ control: form.control, name: "config.kind" })] ?? {};

  async function submit(input: z.output<typeof agentInput>) {
    const { id, snapshotId, snapshotNumber } = await save(input);
    if (!saved) return afterCreate(paths.item("agents", id));

    // If the launch draft has the agent's previous snapshot, switch it to the one just saved.
    const follow = <Id,>(chosen: Id) => (chosen === saved.latestSnapshotId ? snapshotId : chosen);
    prepareLaunch(({ baselineId, candidateIds, ...launch }) => ({
      ...launch,
      baselineId: candidateIds?.length === 0 ? follow(baselineId) : baselineId,
      candidateIds: candidateIds?.map(follow),
    }));

    const isNew = snapshotNumber > saved.latestNumber;
    toast(isNew ? `Saved as snapshot #${snapshotNumber}` : "Saved. The configuration has not changed.");
    router.replace(paths.item("agents", id));
  }

  const preview = canEdit && (
    <RequestPreview agentId={saved?.id} datasets={datasets} dataset={dataset} onDataset={setDataset} />
  );
  return (
    <Form form={form} draft={draft} onSubmit={submit} disabled={!canEdit}>
      <WithAside aside={help ?? preview}>
        <Panel title="Agent">
          <TextField name="name" label="Name" autoFocus={!saved} />
          <ChoiceCards name="config.kind" label="Kind" choices={KINDS} />
        </Panel>

        {Fields && <Fields connections={connections} fields={dataset?.fields ?? []} />}

        <FormError />
        <div className="flex flex-wrap items-center gap-3">
          <SubmitButton>Save agent</SubmitButton>
          {saved && (
            <span className="text-muted">
              A change becomes a new snapshot, which you can compare with this one.
            </span>
          )}
        </div>
      </WithAside>
    </Form>
  );
}
