import { useState } from "react";
import { useRequestQuery } from "@/components/data/use-request";
import { toggled } from "@/components/ui/toggled";
import type { CasesQuery } from "@/lib/core/compare/schema";

/** The checked cases. A case that the filters hide stays checked, but is not counted until it shows again. */
export function useCheckedCases(query: CasesQuery, rows: { caseId: string }[]) {
  const [ticked, setTicked] = useState<string[]>([]);

  // Only the server knows whether a checked case on another page matches the filters.
  const elsewhere = ticked.filter((id) => !rows.some(({ caseId }) => caseId === id));
  const matching = useRequestQuery(
    "listComparedCases",
    elsewhere.length > 0 ? { ...query, page: 1, caseIds: elsewhere } : null,
  );

  return {
    ticked,
    /** Null while the count is loading. */
    count:
      elsewhere.length > 0 && !matching.data
        ? null
        : ticked.length - elsewhere.length + (matching.data?.total ?? 0),
    error: matching.error,
    toggle: (caseId: string) => setTicked(toggled(ticked, caseId)),
    clear: () => setTicked([]),
  };
}
