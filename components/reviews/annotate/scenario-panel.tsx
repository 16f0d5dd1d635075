import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Eye, Keyboard } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { toast } from "sonner";
import type { ReviewView, ScenarioView } from "@/lib/actions/views";
import type { LabelKind } from "@/lib/core/review/label";
import { formatCount } from "@/lib/core/values/text";
import { AddToDataset } from "../../datasets/add-to-dataset";
import { useCan } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Disclosure } from "../../ui/disclosure";
import { Kbd } from "../../ui/kbd";
import { Markdown } from "../../ui/markdown";
import { Loading } from "../../ui/spinner";
import { useShortcuts } from "../../ui/use-shortcuts";
import { usePainted } from "./highlights/highlighter";
import { LabelForm } from "./label-form";
import { LabelHistory, Revealed } from "./label-list";
import { RunPanel } from "./run-panel";
import { SaveStatus } from "./save-status";
import { ScenarioEvidence } from "./scenario-evidence";
import { ShortcutsHelp } from "./shortcuts-help";
import { TraceToggle } from "./trace-toggle";
import { useDraft } from "./use-draft";
import { isUnreachable, useScenarioOptions } from "./use-scenario";

interface Props {
  review: ReviewView;
  scenarioId: string;
  kind: LabelKind;
  /** The button of an omitted move is disabled. */
  moves: { previous?(): void; next?(): void; skip?(): void; afterSubmit(): void };
  progress?: ReactNode;
  /** The reviewer has labelled nothing here yet. */
  isFirst?: boolean;
}

/** One scenario, to run and to label. It is both the Annotate tab and the side sheet. */
export function ScenarioPanel({ review, scenarioId, kind, moves, progress, isFirst }: Props) {
  const [isHelpOpen, setHelpOpen] = useState(false);
  const [revealedId, setRevealedId] = useState<string>();
  const canAnnotate = useCan("review.annotate");

  const optionsFor = useScenarioOptions();
  const {
    data: scenario,
    error,
    refetch,
  } = useQuery({
    ...optionsFor(scenarioId, kind === "settlement" || !canAnnotate || revealedId === scenarioId),
    placeholderData: (last) => (last?.id === scenarioId ? last : undefined),
  });
  useShortcuts({
    keys: { j: moves.next, k: moves.previous, s: moves.skip, "?": () => setHelpOpen(!isHelpOpen) },
  });
  // Retention leaves gaps among the numbers.
  const outOf = (number: number) =>
    number <= review.scenarioCount ? ` of ${formatCount(review.scenarioCount)}` : "";

  return (
    <div className="@container grid grid-cols-1 gap-3">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h2 className="font-semibold">
          {scenario ? `Scenario ${formatCount(scenario.number)}${outOf(scenario.number)}` : "Scenario"}
        </h2>
        <div className="flex min-h-5 flex-wrap items-center gap-x-3 text-xs text-muted @max-xl:order-last @max-xl:w-full">
          {progress}
          <SaveStatus reviewId={review.id} />
        </div>
        <div className="ml-auto flex gap-1.5">
          <Button
            variant="ghost"
            aria-label="Keyboard shortcuts"
            aria-expanded={isHelpOpen}
            className="pointer-coarse:hidden"
            icon={<Keyboard />}
            onClick={() => setHelpOpen(!isHelpOpen)}
          />
          {moves.skip && (
            <Button variant="ghost" onClick={moves.skip}>
              Skip <Kbd>S</Kbd>
            </Button>
          )}
          <Button
            aria-label="Previous scenario"
            title="Previous (K)"
            icon={<ChevronLeft />}
            disabled={!moves.previous}
            onClick={moves.previous}
          />
          <Button
            aria-label="Next scenario"
            title="Next (J)"
            icon={<ChevronRight />}
            disabled={!moves.next}
            onClick={moves.next}
          />
        </div>
      </header>

      {isHelpOpen && <ShortcutsHelp />}
      {review.question && <Callout tone="accent">{review.question}</Callout>}
      {review.guidelines && (
        <Disclosure title="Guidelines" open={isFirst}>
          <div className="-mt-1 rounded-lg border bg-surface px-4 py-3">
            <Markdown text={review.guidelines} />
          </div>
        </Disclosure>
      )}

      {error && (!scenario || scenario.state === "running") && (
        <Callout tone="bad" action={<Button onClick={() => refetch()}>Try again</Button>}>
          {isUnreachable(error)
            ? "Assay cannot be reached. This scenario loads as soon as it can be."
            : error.message}
        </Callout>
      )}
      {scenario ? (
        <Workspace
          key={scenario.id}
          {...{ review, scenario, kind }}
          onSubmit={moves.afterSubmit}
          onReveal={() => setRevealedId(scenarioId)}
        />
      ) : (
        !error && <Loading />
      )}
    </div>
  );
}

interface WorkspaceProps extends Pick<Props, "review" | "kind"> {
  scenario: ScenarioView;
  onSubmit(): void;
  onReveal(): void;
}

function Workspace({ review, scenario, kind, onSubmit, onReveal }: WorkspaceProps) {
  const canAnnotate = useCan("review.annotate") && !scenario.isErased;
  const [wasRunHere, setRunHere] = useState(false);
  const draft = useDraft(review, scenario, kind);
  const isReady = scenario.state === "ready";
  const texts = useRef<HTMLDivElement>(null);
  const others = [scenario.revealed?.settlement, ...(scenario.revealed?.ratings ?? [])].filter(
    (label) => label?.id !== draft.saved?.id,
  );
  usePainted(texts, "own", draft.content.highlights);
  usePainted(
    texts,
    "others",
    others.flatMap((label) => label?.content.highlights ?? []),
  );

  useEffect(() => {
    if (wasRunHere && isReady)
      toast.success("Invocation completed", { id: "run", duration: 2000, position: "top-center" });
  }, [wasRunHere, isReady]);

  return (
    <div
      data-scenario={scenario.number}
      className="grid grid-cols-1 items-start gap-3 @3xl:grid-cols-[minmax(0,1fr)_21rem]"
    >
      {/* Whichever column is shorter stays in view beside the other. */}
      <div ref={texts} className="grid grid-cols-1 gap-3 @3xl:sticky @3xl:top-3">
        <ScenarioEvidence
          earlierTurns={scenario.earlierTurns}
          input={scenario.input}
          expected={scenario.expected}
          outputs={scenario.outputs}
        />
        {review.showTrace && isReady && (
          <TraceToggle
            scenarioId={scenario.id}
            isPair={review.isPairwise}
            traceId={review.isOfTraces ? scenario.caseId : undefined}
          />
        )}
        {isReady && canAnnotate && scenario.revealed && (
          <Revealed revealed={scenario.revealed} fields={review.fields} />
        )}
      </div>

      <div className="grid grid-cols-1 gap-3 @3xl:sticky @3xl:top-3">
        {scenario.isErased && <Callout>This scenario is erased, so it needs no label.</Callout>}
        {!isReady && !scenario.isErased && (
          <RunPanel review={review} scenario={scenario} onRun={() => setRunHere(true)} />
        )}
        {isReady && canAnnotate && <LabelForm {...{ review, scenario, kind, draft, texts, onSubmit }} />}
        {isReady && !canAnnotate && scenario.revealed && (
          <Revealed revealed={scenario.revealed} fields={review.fields} />
        )}
        {kind === "rating" && scenario.history.length > 1 && (
          <Disclosure title="History of your label">
            <LabelHistory labels={scenario.history} fields={review.fields} />
          </Disclosure>
        )}
        {isReady && !scenario.isErased && (
          <AddToDataset
            from={{ scenarioId: scenario.id }}
            answer={draft.unsaved?.corrected || savedAnswer(scenario)}
          />
        )}
        {isReady && scenario.canReveal && (
          <Button variant="ghost" className="justify-self-start" icon={<Eye />} onClick={onReveal}>
            Show other labels
          </Button>
        )}
      </div>
    </div>
  );
}

/** The settled correction, or the viewer's own, or anyone's. Failing those, the output as it is. */
function savedAnswer({ revealed, history, outputs }: ScenarioView): string {
  const labels = [revealed?.settlement, history[0], ...(revealed?.ratings ?? [])];
  const corrected = labels.map((label) => label?.content.corrected).find(Boolean);
  return corrected ?? (outputs.length === 1 ? (outputs[0]?.output.raw ?? "") : "");
}
