"use client";

import { CircleCheck, CloudOff, Lock } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import type { ReviewView } from "@/lib/actions/views";
import { formSize } from "@/lib/core/review/label";
import { formatCount, plural } from "@/lib/core/values/text";
import { useToastMutation } from "../../data/use-action";
import { usePaths } from "../../shell/viewer";
import { Button, ButtonLink } from "../../ui/button";
import { ErrorCallout } from "../../ui/callout";
import { EmptyCard } from "../../ui/empty-state";
import { Loading } from "../../ui/spinner";
import { useShortcuts } from "../../ui/use-shortcuts";
import { isWaiting } from "./outbox";
import { ScenarioPanel } from "./scenario-panel";
import { isUnreachable } from "./use-scenario";
import { useScenarioQueue } from "./use-scenario-queue";

export function AnnotateTab({ review }: { review: ReviewView }) {
  const queue = useScenarioQueue(review.id);
  const { current, previous, next, skip, afterSubmit } = queue;

  useEffect(() => {
    window.scrollTo(0, 0);
  }, [current]);

  const router = useRouter();
  const { isClosed, formSize: size = 0 } = queue.deal.data ?? {};
  const isStale = isClosed === !review.isClosed || size > formSize(review.fields);
  useEffect(() => {
    // Someone has closed, reopened or added to the review since this page was loaded.
    if (isStale) router.refresh();
  }, [isStale, router]);

  if (!current) return <Finished review={review} queue={queue} />;
  return (
    <ScenarioPanel
      review={review}
      scenarioId={current}
      kind="rating"
      moves={{ previous, next, skip, afterSubmit }}
      isFirst={queue.hasDealt && queue.labelled === 0}
      progress={queue.hasDealt && <span>{formatCount(queue.labelled)} labelled by you</span>}
    />
  );
}

interface FinishedProps {
  review: ReviewView;
  queue: ReturnType<typeof useScenarioQueue>;
}

function Finished({ review, queue: { deal, labelled, unsaved, previous, unskip } }: FinishedProps) {
  const paths = usePaths();
  const takeBack = useToastMutation({ mutationFn: unskip });
  useShortcuts({ keys: { k: previous } });

  const goBack = previous && <Button onClick={previous}>Previous scenario</Button>;
  const tally = `You have labelled ${plural(labelled, "scenario")}.`;

  if (unsaved.some(({ problem }) => problem) && !review.isClosed)
    return (
      <EmptyCard
        role="status"
        icon={<CloudOff className="text-warn" />}
        title="Not everything is saved yet"
        action={goBack}
      >
        {tally} This device is keeping {plural(unsaved.length, "label")} that Assay has not stored.
        {unsaved.some(isWaiting) && " Leave this page open, and sending goes on by itself."}
      </EmptyCard>
    );
  if (isUnreachable(deal.error))
    return (
      <EmptyCard role="status" icon={<CloudOff />} title="Assay cannot be reached" action={goBack}>
        Labelling goes on here as soon as it can be.
      </EmptyCard>
    );
  if (deal.error) return <ErrorCallout error={deal.error} />;
  if (unsaved.some(isWaiting)) return <Loading label="Saving…" />;
  if (!deal.data) return <Loading />;

  const { isClosed, skipped, withOthers } = deal.data;
  const actions = (
    <div className="flex flex-wrap justify-center gap-2">
      {skipped > 0 && !isClosed && (
        <Button variant="primary" busy={takeBack.isPending} onClick={() => takeBack.mutate()}>
          Go back to {formatCount(skipped)} skipped
        </Button>
      )}
      {goBack}
      <ButtonLink href={`${paths.review(review.id, "scenarios")}?filter=mine`}>See your labels</ButtonLink>
    </div>
  );

  return (
    <EmptyCard
      role="status"
      icon={isClosed ? <Lock /> : <CircleCheck className="text-good" />}
      title={isClosed ? "This review is closed" : "Nothing left for you to label"}
      action={actions}
    >
      {tally}
      {withOthers > 0 &&
        !isClosed &&
        ` Others are working on ${formatCount(withOthers)} more. If they stop, those come to you here.`}
    </EmptyCard>
  );
}
