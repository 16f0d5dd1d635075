import { ArchiveButton } from "@/components/shell/archive-button";
import { ArchivedNotice } from "@/components/shell/archived-notice";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Panel } from "@/components/ui/card";
import { Options, Select } from "@/components/ui/inputs";
import type { TemplateRow } from "@/lib/actions/views";
import type { Chosen } from "./launch-draft";

interface Props {
  /** Every version of each template, the newest first. */
  templates: TemplateRow[];
  chosen: Chosen;
  onApply(chosen: Chosen): void;
}

function settingsOf({ plan }: TemplateRow): Chosen {
  const [baselineId, ...candidateIds] = plan.snapshotIds;
  const { reuse } = plan;
  return {
    baselineId,
    candidateIds,
    datasetId: plan.datasetId,
    datasetVersion: String(plan.datasetVersion),
    sliceId: plan.sliceId ?? "",
    sliceVersion: plan.sliceVersion,
    evaluatorIds: plan.evaluatorIds,
    evaluatorVersions: plan.evaluatorVersions ?? {},
    repetitions: String(plan.repetitions),
    concurrency: String(plan.concurrency),
    toolPolicy: plan.toolPolicy,
    stopEarly: !!plan.stopEarly,
    ...(reuse !== undefined && {
      reuse: Object.fromEntries(
        plan.snapshotIds.map((id, at) => [id, Array.isArray(reuse) ? !!reuse[at] : reuse]),
      ),
    }),
  };
}

function differs(chosen: Chosen, template: TemplateRow): boolean {
  return Object.entries(settingsOf(template)).some(
    ([key, value]) => JSON.stringify(chosen[key as keyof Chosen]) !== JSON.stringify(value),
  );
}

export function newestVersion(templates: TemplateRow[], name: string): number {
  return templates.find((template) => template.name === name)?.version ?? 0;
}

export function LaunchTemplates({ templates, chosen, onApply }: Props) {
  const applied = templates.find(({ id }) => id === chosen.templateId);
  if (templates.length === 0) return null;

  function apply(template: TemplateRow | undefined) {
    if (!template) return onApply({});
    const { id: templateId, name } = template;
    const templateSeen = { name, version: newestVersion(templates, name) };
    onApply({ ...settingsOf(template), name, templateId, templateSeen });
  }
  const shelf = (isArchived: boolean) =>
    templates
      .filter(({ archived }) => archived === isArchived)
      .map(({ id, name, version }) => ({ id, name: `${name}, version ${version}` }));

  return (
    <Panel
      title="Template"
      action={
        applied?.archived === false && (
          <ArchiveButton noun="template" item={{ id: applied.templateId, archived: false }} />
        )
      }
    >
      <Select
        aria-label="Template"
        value={applied?.id ?? ""}
        onValue={(value) => apply(templates.find(({ id }) => id === value))}
        blank="None"
      >
        <Options items={shelf(false)} />
        {shelf(true).length > 0 && (
          <optgroup label="Archived">
            <Options items={shelf(true)} />
          </optgroup>
        )}
      </Select>
      <ArchivedNotice ids={[applied?.archived ? applied.templateId : null]} />
      {applied && differs(chosen, applied) && (
        <Callout tone="warn" action={<Button onClick={() => apply(applied)}>Go back to it</Button>}>
          The form no longer matches the template.
        </Callout>
      )}
    </Panel>
  );
}
