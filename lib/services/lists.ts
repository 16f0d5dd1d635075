import type { z } from "zod";
import { PAGE_SIZE } from "@/lib/core/paging";
import type { listQuery } from "@/lib/core/schemas/common";
import { storable } from "@/lib/core/text";

/** The id breaks ties, so that rows which share a timestamp keep their order from page to page. */
export const NEWEST_FIRST = [{ createdAt: "desc" as const }, { id: "desc" as const }];

export function pageOf(page: number) {
  return { skip: (page - 1) * PAGE_SIZE, take: PAGE_SIZE };
}

/** Finds the text as typed. Prisma would pass `%` and `_` on as wildcards. */
export function containing(search: string) {
  return { contains: storable(search.trim()).replace(/[\\%_]/g, "\\$&"), mode: "insensitive" as const };
}

/** The same, in a column of JSON text. */
export function containingInJson(search: string) {
  return containing(JSON.stringify(search.trim()).slice(1, -1));
}

export function listed(teamId: string, { search, archived }: z.output<typeof listQuery>) {
  return { teamId, name: containing(search), archivedAt: archived ? { not: null } : null };
}
