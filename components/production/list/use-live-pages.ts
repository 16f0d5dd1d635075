import { keepPreviousData, useInfiniteQuery, useQueryClient, type InfiniteData } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import type { RequestOutput } from "@/lib/actions/requests";
import { AppError } from "@/lib/core/errors";
import type { TraceFilter } from "@/lib/core/production/filter";
import { useRequest, useRequestQuery } from "../../data/use-request";

type ListName = "listTraces" | "listSessions";

type RowOf<Name extends ListName> = RequestOutput<Name>["rows"][number];

type Page<Row> = { rows: Row[]; next: string | undefined };

const POLL_MS = 3000;

export type LivePages<Row> = Omit<ReturnType<typeof useLivePages>, "rows"> & { rows: Row[] | undefined };

/**
 * A list that grows downwards on request. Its newest rows are brought up to date in place. Those that arrive
 * meanwhile are only counted, until `showNew` is called or the list is empty.
 */
export function useLivePages<Name extends ListName>(name: Name, filter: TraceFilter) {
  type Row = RowOf<Name>;
  const request = useRequest();
  const client = useQueryClient();
  const queryKey = [name, "pages", filter];
  const pages = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor, signal }): Promise<Page<Row>> =>
      request<ListName>(name, { filter, cursor }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  const isCurrent = !!pages.data && !pages.isPlaceholderData;
  const poll = useRequestQuery<ListName>(name, isCurrent ? { filter, recentOnly: true } : null, {
    refetchInterval: POLL_MS,
  });

  const firstPage = pages.data?.pages[0];
  const newest: Row[] = poll.data?.rows ?? [];
  // A trace moves down when an earlier span of it arrives, and may then come again on a later page.
  const rows = new Map(pages.data?.pages.flatMap((page) => page.rows).map((row) => [row.id, row]));
  const unseen = poll.dataUpdatedAt > pages.dataUpdatedAt ? newest.filter(({ id }) => !rows.has(id)) : [];
  if (poll.isFetchedAfterMount) for (const row of newest) if (rows.has(row.id)) rows.set(row.id, row);

  // A row that follows the last one shown is not new, but the start of the next page.
  const lastShown = newest.findIndex(({ id }) => id === [...rows.keys()].at(-1));
  const newCount = unseen.filter(
    (row) => !pages.hasNextPage || lastShown < 0 || newest.indexOf(row) < lastShown,
  ).length;

  function showNew() {
    client.setQueryData<InfiniteData<Page<Row>>>(
      queryKey,
      (data) => data && { pages: data.pages.slice(0, 1), pageParams: data.pageParams.slice(0, 1) },
    );
    void pages.refetch();
  }

  const showFirst = useEffectEvent(showNew);
  const hasFirst = firstPage?.rows.length === 0 && newCount > 0;
  useEffect(() => {
    if (hasFirst) showFirst();
  }, [hasFirst]);

  return {
    rows: pages.data && [...rows.values()],
    error: pages.error ?? poll.error,
    isRefused: pages.error instanceof AppError && pages.error.code === "invalid_request",
    isLoading: !pages.error && (!isCurrent || pages.isRefetching),
    newCount,
    /** More have arrived than one look shows. */
    hasMoreNew: newCount > 0 && newCount === newest.length && !!poll.data?.next,
    showNew,
    hasMore: pages.hasNextPage,
    isLoadingMore: pages.isFetchingNextPage,
    /** Gives the rows that it adds. */
    async loadMore(): Promise<Row[]> {
      const { data } = await pages.fetchNextPage({ cancelRefetch: false });
      return data?.pages.at(-1)?.rows.filter(({ id }) => !rows.has(id)) ?? [];
    },
    /** Changes when the list has been read afresh. */
    firstId: firstPage?.rows[0]?.id,
  };
}
