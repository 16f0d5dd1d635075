"use client";

import { useRouter } from "next/navigation";
import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { z } from "zod";
import { saveEvaluatorAction } from "@/lib/actions/evaluators";
import type { ConnectionChoice } from "@/lib/actions/views";
import {
  EVALUATOR_KINDS,
  evaluatorInput,
  type SavedConfig,
  type SavedKind,
} from "@/lib/core/evaluator/schema";
import { useAction } from "../data/use-action";
import { useAfterCreate } from "../shell/use-after-create";
import { useCan, usePaths } from "../shell/viewer";
import { Panel, WithAside } from "../ui/card";
import { ChoiceCards } from "../ui/choice-cards";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { useRevisionDraft, type Revision } from "../ui/use-revision-draft";
import { configInput, evaluatorValues, KIND_FORMS } from "./kinds/forms";

const CHOICES = Object.fromEntries(
  Object.entries(KIND_FORMS).map(([kind, { hint }]) => [
    kind,
    { title: EVALUATOR_KINDS[kind as SavedKind].label, hint },
  ]),
);

interface Props {
  saved?: Revision & { name: string; config: SavedConfig };
  connections: ConnectionChoice[];
}

export function EvaluatorForm({ saved, connections }: Props) {
  const save = useAction(saveEvaluatorAction);
  const paths = usePaths();
  const router = useRouter();
  const afterCreate = useAfterCreate();
  const canEdit = useCan("evaluation.manage");
  const draft = { ...useRevisionDraft("evaluator", saved), derived: "config.savedValue" };

  const form = useSchemaForm(evaluatorInput, evaluatorValues(saved, connections), ({ name, config }) => ({
    evaluatorId: saved?.id,
    name,
    config: configInput(config),
  }));
  const kind = useWatch({ control: form.control, name: "config.kind" });
  const { Fields, help } = KIND_FORMS[kind];

  function choose(next: string) {
    const reset = { path: "", ...KIND_FORMS[next as SavedKind].reset };
    form.setValue("config", { ...form.getValues("config"), ...reset });
  }

  async function submit(input: z.output<typeof evaluatorInput>) {
    const { id, version } = await save(input);
    if (!saved) return afterCreate(paths.item("evaluators", id));

    toast(
      version > saved.latestNumber
        ? `Saved as version ${version}`
        : "Saved. The configuration has not changed.",
    );
    router.replace(paths.item("evaluators", id));
  }

  return (
    <Form form={form} draft={draft} onSubmit={submit} disabled={!canEdit}>
      <WithAside aside={Array.isArray(help) ? <HowItWorks points={help} /> : help}>
        <Panel title="Evaluator">
          <TextField
            name="name"
            label="Name"
            autoFocus={!saved}
            hint="What the score is called in results, such as Correct."
          />
          <ChoiceCards name="config.kind" label="Kind" choices={CHOICES} onChoose={choose} />
        </Panel>

        <Fields connections={connections} isNew={!saved} />

        <FormError />
        <div className="flex flex-wrap items-center gap-3">
          <SubmitButton>Save evaluator</SubmitButton>
          {saved && (
            <span className="text-muted">
              A change becomes a new version. Stored scores stay as they are.
            </span>
          )}
        </div>
      </WithAside>
    </Form>
  );
}

function HowItWorks({ points }: { points: string[] }) {
  return (
    <Panel title="How it works">
      <ul className="grid list-disc gap-2 pl-4 text-muted">
        {points.map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
    </Panel>
  );
}
