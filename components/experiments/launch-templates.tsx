import { toast } from "sonner";
import { archiveTemplateAction, saveTemplateAction } from "@/lib/actions/experiments";
import type { TemplateRow } from "@/lib/actions/views";
import type { LaunchPlan } from "@/lib/core/schemas/launch";
import { useAction } from "../data/use-action";
import { useRequestKey } from "../data/use-request-key";
import { ArchiveButton } from "../shell/archive-button";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Select } from "../ui/inputs";
import { LabelledInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";
import { completeDraft, type LaunchChoices, type LaunchDraft } from "./launch-draft";

interface Props {
  templates: TemplateRow[];
  choices: LaunchChoices;
  draft: LaunchDraft;
  onApply(draft: Partial<LaunchDraft>): void;
}

function draftOf({ plan, ...template }: TemplateRow): Partial<LaunchDraft> {
  const [baselineId, ...candidateIds] = plan.snapshotIds;
  return {
    ...{ baselineId, candidateIds, name: template.name, templateId: template.id },
    datasetId: plan.datasetId,
    datasetVersion: String(plan.datasetVersion),
    sliceId: plan.sliceId ?? "",
    sliceVersion: plan.sliceVersion,
    evaluatorIds: plan.evaluatorIds,
    evaluatorVersions: plan.evaluatorVersions,
    repetitions: String(plan.repetitions),
    concurrency: String(plan.concurrency),
    toolPolicy: plan.toolPolicy,
  };
}

function differs(draft: LaunchDraft, { name, ...wanted }: Partial<LaunchDraft>): boolean {
  return Object.entries(wanted).some(
    ([key, value]) => JSON.stringify(draft[key as keyof LaunchDraft]) !== JSON.stringify(value),
  );
}

export function LaunchTemplates({ templates, choices, draft, onApply }: Props) {
  const chosen = templates.find(({ id }) => id === draft.templateId);

  function apply(template: TemplateRow | undefined) {
    const wanted = template ? draftOf(template) : {};
    // The form would put something else in the place of what is gone, and that would be another experiment.
    if (differs(completeDraft(wanted, choices), wanted))
      return toast.error(
        "Something in this template has been archived, or its connection has moved. Restore it, or save a new version.",
      );
    onApply(wanted);
  }

  return (
    templates.length > 0 && (
      <Panel
        title="Template"
        action={
          chosen && (
            <ArchiveButton action={archiveTemplateAction} item={{ id: chosen.templateId, archived: false }} />
          )
        }
      >
        <Select
          aria-label="Template"
          value={chosen?.id ?? ""}
          onChange={({ target }) => apply(templates.find(({ id }) => id === target.value))}
        >
          <option value="">None</option>
          {templates.map(({ id, name, version }) => (
            <option key={id} value={id}>
              {name}, version {version}
            </option>
          ))}
        </Select>
        {chosen && differs(draft, draftOf(chosen)) && (
          <Callout tone="warn" action={<Button onClick={() => apply(chosen)}>Go back to it</Button>}>
            The form no longer matches the template.
          </Callout>
        )}
      </Panel>
    )
  );
}

export function SaveTemplateButton({ plan, name }: { plan: LaunchPlan | null; name: string }) {
  const save = useRequestKey(useAction(saveTemplateAction));

  async function submit(fields: Record<string, string>) {
    const saved = plan && (await save({ name: fields.name ?? "", plan }));
    if (saved) toast(`Saved ${saved.name} as version ${saved.version}`);
  }

  return (
    <PromptButton
      label="Save as a template"
      button={{ disabled: !plan }}
      title="Save as a template"
      confirm="Save"
      onSubmit={submit}
    >
      <LabelledInput
        label="Template name"
        hint="It keeps today's versions of the cases, agents and evaluators. A name that is in use gets a new version."
        name="name"
        maxLength={100}
        defaultValue={name}
      />
    </PromptButton>
  );
}
