import { keepPreviousData } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useAction, useToastMutation } from "@/components/data/use-action";
import { useDebounced } from "@/components/data/use-debounced";
import { useRequestQuery } from "@/components/data/use-request";
import { useRequestKey } from "@/components/data/use-request-key";
import { describeEstimate } from "@/components/experiments/wording";
import { usePaths } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Callout, Callouts, ErrorCallout } from "@/components/ui/callout";
import { Panel } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { PromptDialog } from "@/components/ui/prompt-dialog";
import { Spinner } from "@/components/ui/spinner";
import { launchExperimentsAction } from "@/lib/actions/experiments";
import type { RequestOutput } from "@/lib/actions/requests";
import { MAX_GRADING_TRIES } from "@/lib/core/experiment/attempts";
import { launchPlan, type LaunchPlan } from "@/lib/core/experiment/launch";
import { addCosts, formatCost, type Cost } from "@/lib/core/spend/spend";
import { formatCount, plural } from "@/lib/core/values/text";
import { usePrepareLaunch, type Chosen, type LaunchDraft } from "./launch-draft";
import { canStopEarly, reuseOf, SavingsFields } from "./savings-fields";

const FIELD_NAMES: Record<PropertyKey, string> = {
  repetitions: "Repetitions: ",
  concurrency: "Calls at once: ",
};

function planOf(draft: LaunchDraft): { plan: LaunchPlan } | { todo: string } {
  if (!draft.datasetId) return { todo: "Choose or import a dataset." };
  if (!draft.baselineId) return { todo: "Choose or add an agent to test." };

  const { data, error } = launchPlan.safeParse({
    datasetId: draft.datasetId,
    datasetVersion: Number(draft.datasetVersion) || undefined,
    sliceId: draft.sliceId || undefined,
    snapshotIds: [draft.baselineId, ...draft.candidateIds],
    sliceVersion: draft.sliceVersion,
    evaluatorVersions: draft.evaluatorVersions,
    evaluatorIds: draft.evaluatorIds,
    repetitions: Number(draft.repetitions),
    concurrency: Number(draft.concurrency),
    toolPolicy: draft.toolPolicy,
    reuse: reuseOf(draft),
    stopEarly: (draft.stopEarly && canStopEarly(draft)) || undefined,
  });
  const [issue] = error?.issues ?? [];
  return data ? { plan: data } : { todo: `${FIELD_NAMES[issue?.path[0] ?? ""] ?? ""}${issue?.message}` };
}

interface Props {
  draft: LaunchDraft;
  /** Something that was chosen is gone, and launching without it would run a different experiment. */
  isBlocked: boolean;
  onChange(part: Chosen): void;
  /** Extra buttons, which get the plan once it has passed its check. */
  children(plan: LaunchPlan | null): ReactNode;
}

/** What the launch would do, checked against every case before anything is paid for. */
export function LaunchSummary({ draft, isBlocked, onChange, children }: Props) {
  const router = useRouter();
  const paths = usePaths();
  const prepareLaunch = usePrepareLaunch();

  const { value: current, isSettled } = useDebounced(
    isBlocked ? { todo: "Restore or replace what is gone, or go on without it." } : planOf(draft),
  );
  const plan = "plan" in current ? current.plan : null;
  const check = useRequestQuery("checkLaunch", plan, { placeholderData: keepPreviousData });
  const isChecking = !isSettled || check.isFetching;

  const launchExperiments = useRequestKey("launch", useAction(launchExperimentsAction));
  const launch = useToastMutation({
    mutationFn: launchExperiments,
    onSuccess({ experimentIds }) {
      router.push(paths.launched(experimentIds));
      // Only the stored draft goes, so that the form shows what was launched until the next page comes.
      prepareLaunch(() => ({}));
    },
    onError: () => void check.refetch(),
  });

  const summary = plan && check.data;
  const [isConfirming, setConfirming] = useState(false);

  function start() {
    const input = plan && {
      ...plan,
      planHash: summary?.planHash,
      name: draft.name.trim() || undefined,
    };
    if (input) launch.mutate(input);
  }
  return (
    <Panel title="Summary" action={isChecking && <Spinner />}>
      {"todo" in current && <Callout>{current.todo}</Callout>}
      <ErrorCallout error={check.error} />
      {summary && <Summary {...summary} />}
      {summary && <SavingsFields {...{ draft, summary, onChange }} />}
      <Button
        variant="primary"
        icon={<Play />}
        disabled={!summary || isChecking}
        busy={launch.isPending || launch.isSuccess}
        onClick={() => (summary?.overLimit ? setConfirming(true) : start())}
      >
        Launch
      </Button>
      {children(summary && isSettled ? { ...plan, reuse: undefined } : null)}
      {isConfirming && summary?.overLimit && (
        <PromptDialog
          title="Launch this group?"
          confirm="Confirm and launch"
          onSubmit={start}
          onClose={() => setConfirming(false)}
        >
          <Summary {...summary} />
          <p className="text-muted">
            With every grading tried {MAX_GRADING_TRIES} times it could need{" "}
            {plural(summary.overLimit.mostCalls, "call")}. The team asks for confirmation above{" "}
            {formatCount(summary.overLimit.limit)}.
          </p>
        </PromptDialog>
      )}
    </Panel>
  );
}

function Summary({
  caseCount,
  attempts,
  estimates,
  hasTools,
  firstLook,
  additions,
  notes,
}: RequestOutput<"checkLaunch">) {
  const total = addCosts(Object.values(estimates));
  const describe = (cost: Cost) =>
    cost.calls === 0
      ? "No calls"
      : `${plural(cost.calls, "call")}, ${cost.costUsd === null ? "cost unknown" : formatCost(cost)}`;

  return (
    <>
      <div>
        <p className="text-xl font-semibold tracking-tight">
          This will make {hasTools ? "at least " : firstLook !== null && "at most "}
          {plural(total.calls, "call")}
        </p>
        {total.calls > 0 && (
          <p className="text-muted">
            {total.unpriced === total.calls
              ? "Their cost is unknown, since they have no price."
              : total.costUsd === 0 && total.unpriced === 0
                ? "They cost nothing."
                : `${describeEstimate(total)}, by a rough count of tokens.`}
          </p>
        )}
      </div>
      <Facts
        items={{
          Cases: formatCount(caseCount),
          Attempts: formatCount(attempts),
          Agents: describe(estimates.generation),
          Evaluators: describe(estimates.grading),
        }}
      />
      <Callouts texts={additions} />
      <Callouts texts={notes} tone="warn" />
    </>
  );
}
