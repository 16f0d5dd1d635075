import { SearchX } from "lucide-react";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <EmptyState icon={<SearchX />} title="Nothing here">
      This team has no such page, or your role does not let you open it.
    </EmptyState>
  );
}
