import { Copy } from "lucide-react";
import { lazy, Suspense } from "react";
import type { WholeTrace } from "@/lib/actions/views";
import { filterToQuery, type TextField } from "@/lib/core/production/filter";
import { formatDuration, formatUsd } from "@/lib/core/values/format";
import type { Shown } from "@/lib/core/values/shown";
import { clip } from "@/lib/core/values/text";
import { Discussion } from "../../comments/discussion";
import { describeTokens } from "../../experiments/wording";
import { PlaygroundLink } from "../../playground/playground-link";
import { usePaths } from "../../shell/viewer";
import { Callout, Callouts } from "../../ui/callout";
import { copyText } from "../../ui/copy-text";
import { Facts } from "../../ui/facts";
import { TextLink } from "../../ui/link";
import { Loading } from "../../ui/spinner";
import { useTimeFormat } from "../../ui/time";
import { Blank, Labelled, Value } from "../../ui/value";
import { SendTraces } from "../send/send-traces";
import { ScoreList } from "./score-list";

const TraceView = lazy(async () => ({ default: (await import("../../traces/trace-view")).TraceView }));

const MOST_ERRORS = 3;

/** Enough of a text to judge it by, with the scores still in sight. */
const AT_FIRST = 1500;

export function TraceDetail({ trace }: { trace: WholeTrace }) {
  const { spans } = trace.trace;
  const errors = [...new Set(spans.flatMap(({ error }) => (error ? clip(error, 400) : [])))];
  const feedback = trace.scores.filter(({ source }) => source === "api");

  return (
    <>
      {trace.erased ? (
        <Callout>This trace has been erased. Its figures and scores stay.</Callout>
      ) : (
        <div className="grid grid-cols-1 gap-x-4 gap-y-5 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
          <Said label="Question" value={trace.question} className="bg-accent-soft" />
          <Said label="Answer" value={trace.answer} />
        </div>
      )}
      <Callouts tone="warn" texts={errors.slice(0, MOST_ERRORS)} />
      <ScoreList label="Scores" scores={trace.scores.filter((score) => !feedback.includes(score))} />
      <ScoreList label="Feedback" scores={feedback} />
      <TraceFacts trace={trace} />
      {!trace.erased && (
        <div className="flex flex-wrap gap-2 empty:hidden">
          <SendTraces selection={{ traceIds: [trace.id] }} />
          <PlaygroundLink source={{ traces: [trace.id] }} />
        </div>
      )}

      <Discussion subject={{ traceId: trace.id }} />

      {!trace.erased && spans.length > 0 && (
        <Labelled label="Trace">
          <Suspense fallback={<Loading />}>
            <TraceView
              trace={trace.trace}
              actionFor={(span) =>
                span.kind === "model" &&
                span.input.length > 0 && (
                  <PlaygroundLink source={{ span: { traceId: trace.id, spanId: span.id } }}>
                    Try this call
                  </PlaygroundLink>
                )
              }
            />
          </Suspense>
        </Labelled>
      )}
    </>
  );
}

function Said({ label, value, className }: { label: string; value: Shown | null; className?: string }) {
  return (
    <Labelled label={label}>
      {value ? (
        <Value {...value} atFirst={AT_FIRST} className={className} />
      ) : (
        <p className="rounded-md border border-dashed px-3 py-2">
          <Blank>No span has recorded one</Blank>
        </p>
      )}
    </Labelled>
  );
}

function TraceFacts({ trace }: { trace: WholeTrace }) {
  const paths = usePaths();
  const formatTime = useTimeFormat();
  const { id, sessionId, latencyMs } = trace;
  const others = (field: Exclude<TextField, "tool">) =>
    trace[field] && (
      <TextLink href={`${paths.list("traces")}?${filterToQuery({ [field]: trace[field] })}`}>
        {trace[field]}
      </TextLink>
    );

  return (
    <Facts
      items={{
        Started: formatTime(trace.startedAt, { second: "2-digit" }),
        Latency: latencyMs !== null && formatDuration(latencyMs),
        Tokens: describeTokens(trace),
        Cost: formatUsd(trace.costUsd),
        Service: others("service"),
        Version: others("version"),
        Environment: others("environment"),
        User: others("userId"),
        Session: sessionId && <TextLink href={paths.session(sessionId)}>{sessionId}</TextLink>,
        Id: (
          <button
            type="button"
            aria-label={`Copy the id ${id}`}
            title={id}
            className="flex items-center gap-1 font-mono text-xs/5 hover:text-accent-ink"
            onClick={() => copyText(id, "Copied the trace's id")}
          >
            {id.slice(0, 8)} <Copy className="size-3!" aria-hidden />
          </button>
        ),
      }}
    />
  );
}
