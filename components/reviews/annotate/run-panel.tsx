import { useQueryClient } from "@tanstack/react-query";
import { CircleAlert, Play, RotateCw, Sparkles } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReviewView, ScenarioView } from "@/lib/actions/views";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { useCan } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { Card } from "../../ui/card";
import { EmptyState } from "../../ui/empty-state";
import { Kbd } from "../../ui/kbd";
import { submitKeys, useShortcuts } from "../../ui/use-shortcuts";
import { scenarioKey } from "./use-scenario";

interface Props {
  review: ReviewView;
  scenario: ScenarioView;
  onRun(): void;
}

/** Shown in place of the form until the scenario has an output. It runs nothing until Run is pressed. */
export function RunPanel({ review, scenario, onRun }: Props) {
  const request = useRequest();
  const client = useQueryClient();
  const router = useRouter();
  const mayRun = useCan("review.run") && !review.isClosed;

  const run = useOnce({
    mutationFn: () => request("runScenario", { scenarioId: scenario.id, runs: scenario.runs }),
    onMutate: onRun,
    async onSuccess({ ok }) {
      // Someone has closed the review since this page was loaded.
      if (!ok) router.refresh();
      await client.invalidateQueries({ queryKey: scenarioKey(scenario.id) });
    },
  });

  const isRunning = run.isPending || scenario.state === "running";
  const hasFailed = !isRunning && (scenario.state === "failed" || run.isError);
  useShortcuts({ submit: () => mayRun && !isRunning && run.mutate() });

  const title = isRunning
    ? "Generating output..."
    : hasFailed
      ? "Couldn't run this scenario"
      : mayRun
        ? "Generate output to annotate"
        : "No output yet";
  const whyNot = review.isClosed
    ? "This review is closed, so nothing can be run."
    : "Your role cannot run scenarios.";
  const advice = hasFailed
    ? (run.error?.message ?? scenario.failure ?? "Try again. If it keeps failing, tell an editor.")
    : "This asks the agent for one output.";

  const button = (
    <Button
      variant="primary"
      className="h-9"
      icon={hasFailed ? <RotateCw /> : <Play />}
      busy={isRunning}
      onClick={() => run.mutate()}
    >
      {isRunning ? "Running..." : hasFailed ? "Run again" : "Run"}
      {!isRunning && <Kbd>{submitKeys()}</Kbd>}
    </Button>
  );
  return (
    <Card role="status" className="wrap-anywhere">
      <EmptyState
        icon={hasFailed ? <CircleAlert className="text-bad" /> : <Sparkles />}
        title={title}
        action={mayRun && button}
      >
        {mayRun ? advice : [scenario.failure, whyNot].filter(Boolean).join(" ")}
      </EmptyState>
    </Card>
  );
}
