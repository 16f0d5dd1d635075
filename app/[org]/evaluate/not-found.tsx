import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <EmptyState
      icon={<SearchX />}
      title="Nothing here"
      action={<ButtonLink href="/">Go to the console</ButtonLink>}
    >
      This team has no such page, or your role does not let you open it.
    </EmptyState>
  );
}
