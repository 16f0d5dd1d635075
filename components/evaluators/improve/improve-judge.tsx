"use client";

import { Check, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { RequestInput, RequestOutput } from "@/lib/actions/requests";
import type { CalibrationView } from "@/lib/actions/views";
import { formatCount } from "@/lib/core/values/text";
import { useDebounced } from "../../data/use-debounced";
import { useOnce } from "../../data/use-once";
import { useRequest, useRequestQuery } from "../../data/use-request";
import { useRequestKey } from "../../data/use-request-key";
import { describeEstimate } from "../../experiments/wording";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { Callouts, ErrorCallout } from "../../ui/callout";
import { Panel } from "../../ui/card";
import { Disclosure } from "../../ui/disclosure";
import { FieldDiff } from "../../ui/field-diff";
import { LabelledTextarea } from "../../ui/labelled";
import { ignoreSecondTap } from "../../ui/second-tap";
import { toggled } from "../../ui/toggled";
import { Disagreements } from "../disagreements";
import { ExampleList } from "../example-list";
import { ProposeRubric } from "./propose-rubric";
import { TrialResult } from "./trial-result";
import { useRevision, type Judge } from "./use-revision";

const POLL_MS = 700;

interface Props {
  judge: Judge;
  report: CalibrationView;
  trials: RequestOutput<"getJudgeTrial">;
}

/** Edits a judge's rubric and examples, tries them on the labelled outputs, and lists the disagreements to learn from. */
export function ImproveJudge({ judge, report, trials }: Props) {
  const request = useRequest();
  const revision = useRevision(judge);
  const { rubric, dropped, added, input, isChanged, change } = revision;

  const start = useRequestKey("trial", (given: RequestInput<"tryJudge">) => request("tryJudge", given));
  const run = useOnce({
    mutationFn: () => start(input),
    onSettled: async (): Promise<void> => void (await latest.refetch()),
  });
  // Each poll reads every label.
  const pollMs = POLL_MS + (trials.labelled.working + trials.labelled.heldOut) / 2;
  const latest = useRequestQuery(
    "getJudgeTrial",
    { evaluatorVersionId: judge.versionId },
    {
      initialData: trials,
      gcTime: 0,
      staleTime: POLL_MS,
      refetchInterval: ({ state }) => (run.isPending || !!state.data?.trial?.isRunning) && pollMs,
    },
  );
  const { labelled, trial } = latest.data ?? trials;
  const settled = useDebounced(input, 500).value;
  const check = useRequestQuery("checkJudgeTrial", settled, {
    placeholderData: (last) => last,
  });

  const kept = [...judge.examples.entries()].filter(([index]) => !dropped.includes(index));
  const taken = added.map((key) => report.disagreements.rows.find((row) => row.key === key));
  const isUnjudged = labelled.judged === 0;

  function addButton(key: string): ReactNode {
    if (kept.some(([, { from }]) => from?.toSorted().join(" ") === key)) return <Badge>An example</Badge>;
    const isAdded = added.includes(key);
    return (
      <Button
        className="relative z-10"
        aria-pressed={isAdded}
        icon={isAdded ? <Check /> : <Plus />}
        onClick={({ nativeEvent }) => {
          ignoreSecondTap(nativeEvent);
          change({ added: toggled(added, key) });
        }}
      >
        Use as an example
      </Button>
    );
  }

  return (
    <>
      <Panel
        title="Improve it"
        hint={`You learn from the ${formatCount(labelled.working)} labelled outputs of the working half. The other ${formatCount(labelled.heldOut)} are held out, and tell whether a change is better.`}
      >
        <LabelledTextarea label="Rubric" value={rubric} onValue={(text) => change({ rubric: text })} />
        {rubric !== judge.rubric && (
          <Disclosure title="What changed in the rubric">
            <FieldDiff
              titles={["Saved", "Changed"]}
              fields={[{ title: "Rubric", cells: [{ text: judge.rubric }, { text: rubric }] }]}
            />
          </Disclosure>
        )}
        <ExampleList
          examples={[
            ...kept.map(([, example]) => example),
            ...taken.map((row) => ({
              output: row?.output ?? "An output from another page of the list",
              verdict: row?.people ?? "Added",
            })),
          ]}
          onRemove={(index) => {
            const [place] = kept[index] ?? [];
            change(
              place === undefined
                ? { added: added.toSpliced(index - kept.length, 1) }
                : { dropped: [...dropped, place] },
            );
          }}
        />
        <ErrorCallout error={run.error ?? check.error} />
        <Callouts texts={check.data?.notes} tone="warn" />
        <div className="flex flex-wrap items-center gap-2">
          <Button
            variant="primary"
            disabled={!check.data || (!isChanged && labelled.judged >= check.data.outputs)}
            busy={run.isPending || !!trial?.isRunning}
            onClick={() => run.mutate()}
          >
            {isChanged ? "Try the change" : "Try it as it is"}
          </Button>
          {!isUnjudged && (
            <ProposeRubric
              evaluatorVersionId={judge.versionId}
              rubric={rubric}
              onProposed={(text) => change({ rubric: text })}
            />
          )}
          {isChanged && (
            <Button variant="ghost" onClick={revision.reset}>
              Undo changes
            </Button>
          )}
          {check.data && (
            <p className="text-muted">
              On {formatCount(check.data.outputs)} labelled outputs. Cost:{" "}
              {describeEstimate(check.data.estimate).toLowerCase()}.
            </p>
          )}
        </div>
        {trial && <TrialResult trial={trial} judge={judge} onSaved={revision.reset} />}
      </Panel>
      <Disagreements report={report} actionFor={addButton} />
    </>
  );
}
