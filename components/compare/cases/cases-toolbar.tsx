import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { ComparisonResult } from "@/lib/actions/views";
import { CASE_FILTERS, CASE_ORDERS, type CaseFilter, type CaseOrder } from "@/lib/core/compare/case-filters";
import { Button } from "../../ui/button";
import { Select } from "../../ui/inputs";
import { SearchBox } from "../../ui/search-box";
import { Segmented } from "../../ui/segmented";
import { useAddress } from "../../ui/use-address";
import { CASES_PARAMS } from "../compare-params";

interface Props {
  counts: ComparisonResult["cases"]["counts"];
  isBusy: boolean;
  children: ReactNode;
}

export function CasesToolbar({ counts, isBusy, children }: Props) {
  const [{ search, change, order, group }, setParams] = useAddress(CASES_PARAMS);
  const narrow = (part: Parameters<typeof setParams>[0]) => setParams({ ...part, page: null });
  const filters = (Object.keys(CASE_FILTERS) as CaseFilter[]).filter(
    (filter) => counts[filter] > 0 || filter === "regression" || filter === change,
  );

  return (
    <div className="flex flex-wrap items-center gap-2">
      <div className="contents print:hidden">
        <SearchBox
          label="Search cases"
          className="sm:w-44"
          value={search}
          busy={isBusy}
          onChange={(text) => narrow({ search: text })}
        />
      </div>
      <Segmented<CaseFilter | "all">
        label="Show"
        value={change ?? "all"}
        options={[
          { value: "all", label: "All", count: counts.all },
          ...filters.map((value) => ({ value, label: CASE_FILTERS[value], count: counts[value] })),
        ]}
        onChange={(next) => narrow({ change: next === "all" ? null : next })}
      />
      {group !== null && (
        <Button
          className="max-w-56"
          aria-label={`Show more than the group ${group}`}
          icon={<X />}
          onClick={() => narrow({ group: null })}
        >
          <span className="truncate">{group}</span>
        </Button>
      )}
      <div className="ml-auto flex flex-wrap gap-2 print:hidden">
        <Select
          aria-label="Order"
          value={order}
          onValue={(value) => narrow({ order: value as CaseOrder })}
          labels={CASE_ORDERS}
        />
        {children}
      </div>
    </div>
  );
}
