"use client";

import { Plus, RotateCcw } from "lucide-react";
import { SnapshotOptions } from "@/components/agents/snapshot-options";
import { usePaths } from "@/components/shell/viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Panel, WithAside } from "@/components/ui/card";
import { LabelledInput, LabelledSelect } from "@/components/ui/labelled";
import type { TemplateRow } from "@/lib/actions/views";
import { TOOL_POLICIES } from "@/lib/core/agent/tool";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { CaseFields } from "./case-fields";
import { EvaluatorChoices } from "./evaluator-choices";
import { completeDraft, lostChoices, withAdded, type LaunchChoices } from "./launch-defaults";
import { useChosen, type Chosen } from "./launch-draft";
import { LaunchNotices } from "./launch-notices";
import { LaunchSummary } from "./launch-summary";
import { LaunchTemplates } from "./launch-templates";
import { SaveTemplateButton } from "./save-template-button";

export function LaunchForm({ templates, ...choices }: LaunchChoices & { templates: TemplateRow[] }) {
  const paths = usePaths();
  const [kept, setChosen] = useChosen();
  const chosen = withAdded(kept ?? {}, choices);
  const draft = completeDraft(chosen, choices);
  const lost = lostChoices(chosen, draft);
  const { datasets, agents, evaluators } = choices;

  // The defaults on screen become choices, so that changing one field never changes another.
  const change = (part: Chosen) => setChosen({ ...draft, ...chosen, ...part });

  const hasTools = agents.some(({ snapshots }) =>
    snapshots.some(({ id, hasTools }) => hasTools && [draft.baselineId, ...draft.candidateIds].includes(id)),
  );

  const bind = (key: "baselineId" | "repetitions" | "concurrency" | "name" | "toolPolicy") => ({
    value: draft[key],
    onValue: (value: string) => change({ [key]: value }),
  });
  const addLink = (section: NonNullable<Chosen["adding"]>["section"], label: string) => (
    <ButtonLink
      variant="ghost"
      className="-my-1.5 -mr-2"
      icon={<Plus />}
      href={`${paths.create(section)}?from=launch`}
      onClick={() => setChosen({ ...chosen, adding: { section, after: choices[section][0]?.id ?? "" } })}
    >
      {label}
    </ButtonLink>
  );

  const summary = (
    <LaunchSummary draft={draft} isBlocked={lost.length > 0} onChange={change}>
      {(plan) => (
        <>
          <SaveTemplateButton
            {...{ plan, draft, templates }}
            onCaughtUp={() => change({ templateSeen: undefined })}
          />
          {kept && (
            <Button variant="ghost" icon={<RotateCcw />} onClick={() => setChosen(null)}>
              Start over
            </Button>
          )}
        </>
      )}
    </LaunchSummary>
  );

  return (
    <WithAside aside={summary}>
      <LaunchTemplates {...{ templates, chosen }} onApply={setChosen} />
      <LaunchNotices {...{ draft, lost, evaluators }} onChange={change} />
      <Panel title="Cases" action={addLink("datasets", "Import")}>
        <CaseFields
          datasets={datasets}
          draft={draft}
          onChange={(part) => change({ ...("sliceId" in part && { sliceVersion: undefined }), ...part })}
        />
      </Panel>

      <Panel title="Agents" action={addLink("agents", "New agent")}>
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
              onValue={(value) =>
                change({ candidateIds: draft.candidateIds.toSpliced(index, 1, value).filter(Boolean) })
              }
              blank="None"
            >
              <SnapshotOptions agents={agents} />
            </LabelledSelect>
          ))}
        </div>
      </Panel>

      <Panel
        title="Evaluators"
        hint="The primary one decides the verdict."
        action={addLink("evaluators", "New evaluator")}
      >
        <EvaluatorChoices {...{ evaluators, draft }} onChange={change} />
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
              labels={TOOL_POLICIES}
            />
          )}
        </div>
      </Panel>
    </WithAside>
  );
}
