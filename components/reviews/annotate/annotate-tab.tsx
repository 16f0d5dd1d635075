"use client";

import { useIsMutating } from "@tanstack/react-query";
import { useAtomValue } from "jotai";
import { CircleCheck, Lock } from "lucide-react";
import { useEffect } from "react";
import type { ReviewView } from "@/lib/actions/views";
import { formatCount, plural } from "@/lib/core/text";
import { useToastMutation } from "../../data/use-action";
import { usePaths } from "../../shell/viewer";
import { Button, ButtonLink } from "../../ui/button";
import { ErrorCallout } from "../../ui/callout";
import { Card } from "../../ui/card";
import { EmptyState } from "../../ui/empty-state";
import { Loading } from "../../ui/spinner";
import { useShortcuts } from "../../ui/use-shortcuts";
import { ScenarioPanel } from "./scenario-panel";
import { useHand } from "./use-hand";
import { failedSavesAtom, SAVE_KEY } from "./use-save";

export function AnnotateTab({ review }: { review: ReviewView }) {
  const hand = useHand(review.id);
  const { current, previous, next, skip, afterSubmit } = hand;

  useEffect(() => {
    window.scrollTo(0, 0);
  }, [current]);

  if (!current) return <Finished review={review} hand={hand} />;
  return (
    <ScenarioPanel
      review={review}
      scenarioId={current}
      kind="rating"
      moves={{ previous, next, skip, afterSubmit }}
      progress={<span>{formatCount(hand.labelled)} labelled by you</span>}
    />
  );
}

function Finished({
  review,
  hand: { deal, previous, unskip },
}: {
  review: ReviewView;
  hand: ReturnType<typeof useHand>;
}) {
  const paths = usePaths();
  const isSaving = useIsMutating({ mutationKey: SAVE_KEY }) > 0;
  const hasUnsaved = useAtomValue(failedSavesAtom).some(({ save }) => save.reviewId === review.id);
  const takeBack = useToastMutation({ mutationFn: unskip });
  useShortcuts({ keys: { k: previous } });

  const { refetch } = deal;
  const hasBegun = previous !== undefined;
  useEffect(() => {
    // So that the counts include the last label.
    if (!isSaving && hasBegun) void refetch();
  }, [isSaving, refetch, hasBegun]);

  if (deal.error) return <ErrorCallout error={deal.error} />;
  if (!deal.data || deal.isPlaceholderData || isSaving)
    return <Loading label={isSaving ? "Saving…" : undefined} />;

  const { isClosed, labelled, skipped, withOthers } = deal.data;
  const actions = (
    <div className="flex flex-wrap justify-center gap-2">
      {skipped > 0 && !isClosed && (
        <Button variant="primary" busy={takeBack.isPending} onClick={() => takeBack.mutate()}>
          Go back to {formatCount(skipped)} skipped
        </Button>
      )}
      {previous && <Button onClick={previous}>Previous scenario</Button>}
      <ButtonLink href={`${paths.review(review.id, "scenarios")}?filter=mine`}>See your labels</ButtonLink>
    </div>
  );

  const title = isClosed
    ? "This review is closed"
    : hasUnsaved
      ? "Not everything is saved yet"
      : "Nothing left for you to label";
  return (
    <Card role="status">
      <EmptyState
        icon={isClosed ? <Lock /> : !hasUnsaved && <CircleCheck className="text-good" />}
        title={title}
        action={actions}
      >
        You have labelled {plural(labelled, "scenario")}.
        {withOthers > 0 &&
          !isClosed &&
          ` Others are working on ${formatCount(withOthers)} more. If they stop, those come to you here.`}
      </EmptyState>
    </Card>
  );
}
