import { lazy, Suspense, type ReactNode } from "react";
import { useRequestQuery } from "@/components/data/use-request";
import { AddToDataset } from "@/components/datasets/add-to-dataset";
import { CheckBadge } from "@/components/evaluators/check-badge";
import { describeTokens } from "@/components/experiments/wording";
import { ScoreChip } from "@/components/scores/score-chip";
import { Callout } from "@/components/ui/callout";
import { Facts } from "@/components/ui/facts";
import { Loading } from "@/components/ui/spinner";
import { Time } from "@/components/ui/time";
import { Labelled, LabelledValue, Value } from "@/components/ui/value";
import type { RequestOutput } from "@/lib/actions/requests";
import { failureName } from "@/lib/core/experiment/attempts";
import { formatDuration, formatUsd } from "@/lib/core/values/format";
import { Artifacts } from "./artifacts";

const TraceView = lazy(async () => ({ default: (await import("@/components/traces/trace-view")).TraceView }));

type Attempt = RequestOutput<"getAttempt">;

export function useAttempt(attemptId: string | undefined) {
  return useRequestQuery("getAttempt", attemptId ? { attemptId } : null, {
    refetchInterval: ({ state }) =>
      state.data?.scores.some(
        ({ cell, source, isPairwise }) => cell === "missing" && source === "judge" && !isPairwise,
      ) === true && 2000,
  });
}

interface Props {
  attempt: Attempt;
  marked?: ReactNode;
  /** Shown above the trace. */
  children?: ReactNode;
}

export function AttemptView({ attempt, marked, children }: Props) {
  const { output, context, error, scores, trace, latencyMs } = attempt;
  const wasCalled = latencyMs !== null;

  return (
    <>
      {attempt.isErased && <Callout>An admin has erased this attempt. Only its figures are left.</Callout>}
      <Labelled label="Output">
        {output ? (
          <Value {...output} marked={marked} />
        ) : error ? (
          <Callout tone="warn">
            <strong className="font-medium">{failureName(attempt.errorCode)}.</strong> {error}
          </Callout>
        ) : (
          <Callout>
            {attempt.status === "invoking" ? "The call is in flight." : "This attempt has not run."}
          </Callout>
        )}
      </Labelled>

      {output && (
        <Labelled label="Scores">
          <ul className="divide-y rounded-md border">
            {scores.map(({ key, definition, cell, choice, comment, judgeCheck, review }) => (
              <li key={key} className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 px-3 py-2">
                <span className="font-medium wrap-anywhere">
                  {definition.name} <CheckBadge judgeCheck={judgeCheck} />
                  {review && <span className="font-normal text-muted">by people in {review.name}</span>}
                </span>
                <ScoreChip cell={cell} choice={choice} definition={definition} />
                {comment && (
                  <p className="col-span-full wrap-anywhere whitespace-pre-wrap text-muted">{comment}</p>
                )}
              </li>
            ))}
          </ul>
        </Labelled>
      )}

      {context && <LabelledValue label="Retrieved context" {...context} />}

      <Facts
        items={{
          Latency: wasCalled && formatDuration(latencyMs),
          Tokens: describeTokens(attempt),
          Cost:
            wasCalled && (attempt.isAlwaysCharged || attempt.costUsd !== null) && formatUsd(attempt.costUsd),
          "Reused from": attempt.reusedFrom && <Time value={attempt.reusedFrom} />,
        }}
      />

      <Artifacts files={attempt.artifacts} />

      {!attempt.isErased && <AddToDataset from={{ attemptId: attempt.id }} answer={output?.text ?? ""} />}

      {children}

      {trace.spans.length > 0 && (
        <Labelled label="Trace">
          <Suspense fallback={<Loading />}>
            <TraceView trace={trace} />
          </Suspense>
        </Labelled>
      )}
    </>
  );
}
