import type { CaseFilter } from "@/lib/core/dataset/filter";
import type { SliceVersion } from "@/lib/platform/database/client";
import { followRenames, type RenameHistory } from "../column-renames";

/** The filter that picked a slice's cases, under today's column names. Null where they were picked by hand. */
export function sliceFilter({ filter, createdAt }: SliceVersion, history: RenameHistory): CaseFilter | null {
  if (filter === null) return null;
  const { search, conditions } = JSON.parse(filter) as CaseFilter;
  const since = history.filter((version) => version.createdAt > createdAt).map(({ renames }) => renames);
  return {
    search,
    conditions: conditions.map((condition) => ({
      ...condition,
      column: followRenames(condition.column, since),
    })),
  };
}
