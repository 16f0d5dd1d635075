"use client";

import { debounce } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { Card } from "./card";
import { EmptyState } from "./empty-state";
import { LIST_PARAMS } from "./list-params";
import { Pager } from "./pager";
import { SearchBox } from "./search-box";
import { Segmented } from "./segmented";
import { useAddress } from "./use-address";

interface Props {
  /** The plural name of what is listed. */
  noun: string;
  total: number;
  /** Shown where there is nothing at all, to say what to do next. */
  empty?: ReactNode;
  /** Replaces the switch between current and archived items. */
  filter?: ReactNode;
  /** The labels of the switch between current and archived items. */
  shelves?: [current: string, archived: string];
  /** The list is not paged. */
  isWhole?: boolean;
  tools?: ReactNode;
  children: ReactNode;
}

/** Search and paging around a list that the server reads. Both live in the address. */
export function ListFrame({
  noun,
  total,
  empty,
  filter,
  shelves = ["Current", "Archived"],
  isWhole,
  tools,
  children,
}: Props) {
  const [isPending, startTransition] = useTransition();
  const [{ search, page, archived }, setParams] = useAddress(LIST_PARAMS, {
    shallow: false,
    startTransition,
  });

  const nothing = search ? (
    <EmptyState title={`No ${noun} match`}>Try other words, or clear the search.</EmptyState>
  ) : archived || !empty ? (
    <EmptyState title={`No ${archived ? shelves[1].toLowerCase() : "such"} ${noun}`} />
  ) : (
    empty
  );

  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <SearchBox
          label={`Search ${noun}`}
          value={search}
          busy={isPending}
          onChange={(text) =>
            setParams({ search: text, page: null }, { limitUrlUpdates: text ? debounce(250) : undefined })
          }
        />
        {filter ?? (
          <Segmented
            label="Show"
            value={archived ? "archived" : "current"}
            options={{ current: shelves[0], archived: shelves[1] }}
            onChange={(shelf) => setParams({ archived: shelf === "archived", page: null })}
          />
        )}
        {tools && <div className="flex flex-wrap items-center gap-2 lg:ml-auto">{tools}</div>}
      </div>
      <Card>{total === 0 ? nothing : children}</Card>
      {!isWhole && <Pager page={page} total={total} onChange={(next) => setParams({ page: next })} />}
    </div>
  );
}
