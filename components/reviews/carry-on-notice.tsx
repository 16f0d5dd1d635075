"use client";

import { toast } from "sonner";
import { carryOnReviewAction } from "@/lib/actions/reviews";
import type { ReviewReport } from "@/lib/actions/views";
import { plural, quote } from "@/lib/core/values/text";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";

interface Props {
  reviewId: string;
  moved: NonNullable<ReviewReport["moved"]>;
}

/** Shown when a review's Run has stopped working because a connection got a new address. */
export function CarryOnNotice({ reviewId, moved: { connectionName, agentName, scenarios, next } }: Props) {
  const carryOn = useActionButton(carryOnReviewAction, () => toast("Run works again"));
  const action = next && (
    <Button busy={carryOn.isPending} onClick={() => carryOn.mutate({ reviewId, snapshotId: next.id })}>
      Carry on with snapshot #{next.number}
    </Button>
  );

  return (
    <Callout tone="warn" action={action}>
      <p className="font-medium">
        The connection {quote(connectionName)} has a new address, so {plural(scenarios, "scenario")} cannot be
        run.
      </p>
      <p>
        {next
          ? `Snapshot #${next.number} of ${agentName} calls it with ${next.hasSameSettings ? "the same" : "other"} settings. The outputs and labels so far are kept, and each snapshot has its own result.`
          : `Save ${agentName} again, and then carry on here with its new snapshot.`}
      </p>
    </Callout>
  );
}
