"use client";

import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError() {
  return (
    <EmptyState
      title="This page could not be loaded"
      action={
        <div className="flex gap-2">
          <Button onClick={() => window.location.reload()}>Try again</Button>
          <ButtonLink href="/">Go to the console</ButtonLink>
        </div>
      }
    >
      Check that Assay and its database are running. The server&apos;s log has the details.
    </EmptyState>
  );
}
