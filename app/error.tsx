"use client";

import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError() {
  return (
    <EmptyState
      title="This page could not be loaded"
      action={<Button onClick={() => window.location.reload()}>Try again</Button>}
    >
      Check that Assay and its database are running. The server&apos;s log has the details.
    </EmptyState>
  );
}
