"use client";

import { Lock, LockOpen } from "lucide-react";
import { closeReviewAction } from "@/lib/actions/reviews";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";

export function CloseButton({ reviewId, isClosed }: { reviewId: string; isClosed: boolean }) {
  const change = useActionButton(closeReviewAction);
  return (
    <Button
      icon={isClosed ? <LockOpen /> : <Lock />}
      busy={change.isPending}
      onClick={() => change.mutate({ reviewId, closed: !isClosed })}
    >
      {isClosed ? "Reopen" : "Close review"}
    </Button>
  );
}
