import { useState } from "react";
import type { CasesQuery } from "@/lib/core/compare/schema";
import { useRequestQuery } from "@/components/data/use-request";

/** The ticked cases. One that the filters hide keeps its tick for when it is back, but is not counted. */
export function useCheckedCases(query: CasesQuery, rows: { caseId: string }[]) {
  const [ticked, setTicked] = useState<string[]>([]);

  // Whether the filters match a case that is not on this page, only the server can say.
  const elsewhere = ticked.filter((id) => !rows.some(({ caseId }) => caseId === id));
  const matching = useRequestQuery(
    "listComparedCases",
    elsewhere.length > 0 ? { ...query, page: 1, caseIds: elsewhere } : null,
  );

  return {
    ticked,
    /** Null until it is known. */
    count:
      elsewhere.length > 0 && !matching.data
        ? null
        : ticked.length - elsewhere.length + (matching.data?.total ?? 0),
    error: matching.error,
    toggle: (caseId: string) =>
      setTicked(ticked.includes(caseId) ? ticked.filter((id) => id !== caseId) : [...ticked, caseId]),
    clear: () => setTicked([]),
  };
}
