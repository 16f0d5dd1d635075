"use client";

import { useAtom } from "jotai";
import { RESET } from "jotai/utils";
import { Plus } from "lucide-react";
import type { TemplateRow } from "@/lib/actions/views";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import type { Section } from "@/lib/core/paths";
import { TOOL_POLICIES } from "@/lib/core/schemas/tool";
import { SnapshotOptions } from "../agents/snapshot-options";
import { CheckBadge } from "../evaluators/check-badge";
import { usePaths } from "../shell/viewer";
import { Badge, SampleBadge } from "../ui/badge";
import { Button, ButtonLink } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel, WithAside } from "../ui/card";
import { Checkbox, Options } from "../ui/inputs";
import { LabelledInput, LabelledSelect } from "../ui/labelled";
import { CaseFields } from "./case-fields";
import { completeDraft, launchDraftAtom, lostChoice, type LaunchChoices } from "./launch-draft";
import { LaunchSummary } from "./launch-summary";
import { LaunchTemplates } from "./launch-templates";

export function LaunchForm({ templates, ...choices }: LaunchChoices & { templates: TemplateRow[] }) {
  const [chosen, setChosen] = useAtom(launchDraftAtom);
  const draft = completeDraft(chosen, choices);
  const { datasets, agents, evaluators } = choices;

  const hasTools = agents.some(({ snapshots }) =>
    snapshots.some(({ id, hasTools }) => hasTools && [draft.baselineId, ...draft.candidateIds].includes(id)),
  );

  const bind = (key: "baselineId" | "repetitions" | "concurrency" | "name" | "toolPolicy") => ({
    value: draft[key],
    onChange: ({ target }: { target: { value: string } }) => setChosen({ ...chosen, [key]: target.value }),
  });
  const toggle = (id: string, isOn: boolean) =>
    setChosen({
      ...chosen,
      evaluatorIds: isOn ? [...draft.evaluatorIds, id] : draft.evaluatorIds.filter((other) => other !== id),
    });

  return (
    <WithAside aside={<LaunchSummary draft={draft} onLaunched={() => setChosen(RESET)} />}>
      <LaunchTemplates {...{ templates, choices, draft }} onApply={setChosen} />
      {lostChoice(chosen, draft) && (
        <Callout tone="warn">Something that you chose is archived or cannot run, and is left out.</Callout>
      )}
      {(draft.sliceVersion || Object.keys(draft.evaluatorVersions).length > 0) && (
        <Callout
          action={
            <Button
              onClick={() =>
                setChosen({ ...draft, datasetVersion: "", sliceVersion: undefined, evaluatorVersions: {} })
              }
            >
              Use the latest
            </Button>
          }
        >
          Pinned versions are in use, and may not be the latest.
        </Callout>
      )}
      <Panel title="Cases" action={<AddLink section="datasets">Import</AddLink>}>
        <CaseFields
          datasets={datasets}
          draft={draft}
          onChange={(part) =>
            setChosen({ ...chosen, ...("sliceId" in part && { sliceVersion: undefined }), ...part })
          }
        />
      </Panel>

      <Panel title="Agents" action={<AddLink section="agents">New agent</AddLink>}>
        <div className="grid grid-cols-1 gap-4">
          <LabelledSelect label="Baseline" hint="What you have now." {...bind("baselineId")}>
            {!draft.baselineId && <option value="">{agents.length === 0 ? "None yet" : "Choose…"}</option>}
            <SnapshotOptions agents={agents} />
          </LabelledSelect>
          {[...draft.candidateIds, ""].slice(0, MAX_ARMS - 1).map((id, index) => (
            <LabelledSelect
              key={index}
              label={index === 0 ? "Candidate" : `Candidate ${index + 1}`}
              optional
              hint={index === 0 && "The change that you hope is better."}

              value={id}
              onChange={({ target }) =>
                setChosen({
                  ...chosen,
                  candidateIds: draft.candidateIds.toSpliced(index, 1, target.value).filter(Boolean),
                })
              }
            >
              <option value="">None</option>
              <SnapshotOptions agents={agents} />
            </LabelledSelect>
          ))}
        </div>
      </Panel>

      <Panel
        title="Evaluators"
        hint="The first that you tick decides the verdict."
        action={<AddLink section="evaluators">New evaluator</AddLink>}
      >
        <ul className="max-h-96 divide-y overflow-y-auto rounded-md border empty:hidden">
          {evaluators.map(({ id, name, description, sample, judgeCheck, version }) => (
            <li key={id}>
              <Checkbox
                className="gap-3 px-3 py-2 hover:bg-raised"
                checked={draft.evaluatorIds.includes(id)}
                onChange={(event) => toggle(id, event.target.checked)}
              >
                <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 wrap-anywhere">
                  <span className="font-medium">{name}</span>
                  <span className="order-last line-clamp-1 basis-full text-xs text-muted">
                    {(draft.evaluatorVersions[id] ?? version) === version
                      ? description
                      : `Version ${draft.evaluatorVersions[id]} of ${version}`}
                  </span>
                  <CheckBadge judgeCheck={judgeCheck} />
                  <SampleBadge sample={sample} />
                  {draft.evaluatorIds[0] === id && <Badge tone="accent">Primary</Badge>}
                </span>
              </Checkbox>
            </li>
          ))}
        </ul>
      </Panel>

      <Panel title="Settings">
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-[1fr_1fr_2fr]">
          <LabelledInput
            label="Repetitions"
            hint="Calls for each case."
            inputMode="numeric"
            {...bind("repetitions")}
          />
          <LabelledInput
            label="Calls at once"
            hint="For each agent."
            inputMode="numeric"
            {...bind("concurrency")}
          />
          <LabelledInput
            label="Name"
            optional
            className="max-sm:col-span-full"
            maxLength={100}
            {...bind("name")}
          />
          {hasTools && (
            <LabelledSelect
              label="Tool policy"
              className="col-span-2"
              hint="A blocked call shows in the trace, and the model is told."
              {...bind("toolPolicy")}
            >
              <Options labels={TOOL_POLICIES} />
            </LabelledSelect>
          )}
        </div>
      </Panel>
    </WithAside>
  );
}

function AddLink({ section, children }: { section: Section; children: string }) {
  return (
    <ButtonLink
      variant="ghost"
      className="-my-1.5 -mr-2"
      icon={<Plus />}
      href={`${usePaths().create(section)}?from=launch`}
    >
      {children}
    </ButtonLink>
  );
}
