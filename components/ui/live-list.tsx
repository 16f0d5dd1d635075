import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ErrorCallout } from "./callout";
import { Card } from "./card";
import { EmptyState } from "./empty-state";
import { PAGE_PARAMS } from "./list-params";
import { Pager } from "./pager";
import { SearchBox } from "./search-box";
import { Loading } from "./spinner";
import { useAddress } from "./use-address";

interface Props<Row> {
  noun: string;
  query: Pick<UseQueryResult<{ rows: Row[]; total: number }>, "data" | "error" | "isPlaceholderData">;
  /** Controls shown beside the search box. */
  tools: ReactNode;
  /** Replaces the message that nothing matches. */
  empty?: ReactNode;
  children(rows: Row[]): ReactNode;
}

/** The search, states and pager of a list that the browser fetches. `ListFrame` does this for server-rendered lists. */
export function LiveList<Row>({
  noun,
  query: { data, error, isPlaceholderData },
  tools,
  empty,
  children,
}: Props<Row>) {
  const [{ search, page }, setParams] = useAddress(PAGE_PARAMS);

  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap gap-2">
        <SearchBox
          label={`Search ${noun}`}
          value={search}
          busy={isPlaceholderData}
          onChange={(text) => setParams({ search: text, page: null })}
        />
        {tools}
      </div>
      <ErrorCallout error={error} />

      <Card className="empty:hidden">
        {!data && !error && <Loading />}
        {data?.total === 0 &&
          (empty || <EmptyState title={`No ${noun} match`}>Try another filter or other words.</EmptyState>)}
        {data && data.total > 0 && children(data.rows)}
      </Card>
      <Pager page={page} total={data?.total ?? 0} onChange={(next) => setParams({ page: next })} />
    </div>
  );
}
