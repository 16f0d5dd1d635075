"use client";

import { SearchX } from "lucide-react";
import { usePaths } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  const { home } = usePaths();
  return (
    <EmptyState
      icon={<SearchX />}
      title="Nothing here"
      action={<ButtonLink href={home}>Go to Home</ButtonLink>}
    >
      This team has no such page, or your role does not let you open it.
    </EmptyState>
  );
}
