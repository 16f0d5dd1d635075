import type { z } from "zod";
import type { listQuery } from "@/lib/core/values/schemas";
import { storable } from "@/lib/core/values/text";
import { PAGE_SIZE } from "@/lib/core/web/paging";

/** Ids sort by the time of their creation. */
export const NEWEST_FIRST = { id: "desc" } as const;

/** Includes only the newest version of a dataset, a slice or an evaluator. */
export const LATEST_VERSION = { versions: { orderBy: { version: "desc" }, take: 1 } } as const;

export function pageOf(page: number, size = PAGE_SIZE) {
  return { skip: (page - 1) * size, take: size };
}

export function newestPage({ page, size }: { page: number; size?: number }) {
  return { orderBy: NEWEST_FIRST, ...pageOf(page, size) };
}

export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, "\\$&");
}

/** A filter that matches the text literally. Prisma would pass `%` and `_` on as wildcards. */
export function containing(search: string) {
  return { contains: escapeLike(storable(search.trim())), mode: "insensitive" as const };
}

/** `containing` for a column of JSON text. */
export function containingInJson(search: string) {
  return containing(JSON.stringify(search.trim()).slice(1, -1));
}

export function listFilter(teamId: string, { search, archived, before }: z.output<typeof listQuery>) {
  return {
    teamId,
    id: { lt: before },
    name: containing(search),
    archivedAt: archived ? { not: null } : null,
  };
}
