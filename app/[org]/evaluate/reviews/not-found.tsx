"use client";

import { UserX } from "lucide-react";
import { useCan, usePaths } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import NotFound from "../not-found";

/** A reviewer also lands here for a review that exists but is not assigned to them. */
export default function ReviewNotFound() {
  const paths = usePaths();
  if (useCan("evaluation.read")) return <NotFound />;

  return (
    <EmptyState
      icon={<UserX />}
      title="This is not one of your reviews"
      action={<ButtonLink href={paths.list("reviews")}>See your reviews</ButtonLink>}
    >
      You can open a review while you are assigned to it. Ask an editor to add you, then open this link again.
    </EmptyState>
  );
}
