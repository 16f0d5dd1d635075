import { toast } from "sonner";
import { useAction } from "@/components/data/use-action";
import { useRequestKey } from "@/components/data/use-request-key";
import { NameInput } from "@/components/ui/labelled";
import { PromptButton } from "@/components/ui/prompt-button";
import { saveTemplateAction } from "@/lib/actions/experiments";
import type { TemplateRow } from "@/lib/actions/views";
import { isClash } from "@/lib/core/errors";
import type { LaunchPlan } from "@/lib/core/experiment/launch";
import type { LaunchDraft } from "./launch-draft";
import { newestVersion } from "./launch-templates";

interface Props {
  plan: LaunchPlan | null;
  draft: LaunchDraft;
  templates: TemplateRow[];
  /** Called once the user has been told of versions that were saved since the form opened. */
  onCaughtUp(): void;
}

export function SaveTemplateButton({ plan, draft, templates, onCaughtUp }: Props) {
  const save = useRequestKey("template", useAction(saveTemplateAction));

  async function submit(fields: Record<string, string>) {
    if (!plan) return;
    const name = fields.name?.trim() ?? "";
    const isApplied = draft.templateSeen?.name === name;
    const basedOn = String(isApplied ? draft.templateSeen?.version : newestVersion(templates, name));
    try {
      const { version } = await save({ name, plan, basedOn });
      toast(`Saved ${name} as version ${version}`);
      if (isApplied) onCaughtUp();
    } catch (error) {
      if (isApplied && isClash(error)) onCaughtUp();
      throw error;
    }
  }

  return (
    <PromptButton
      label="Save as a template"
      button={{ disabled: !plan }}
      title="Save as a template"
      confirm="Save"
      onSubmit={submit}
    >
      <NameInput
        label="Template name"
        hint="It keeps today's versions of the cases, agents and evaluators. A name that is in use gets a new version."
        defaultValue={draft.name}
      />
    </PromptButton>
  );
}
