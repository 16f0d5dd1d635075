import { createLoader, parseAsString, parseAsStringEnum } from "nuqs/server";
import type { Change } from "@/lib/core/compare/compare-arms";
import { PAGE_PARAMS } from "../ui/list-params";

export const CHANGE_NAMES: Record<Change, { one: string; many: string }> = {
  regression: { one: "Regression", many: "Regressions" },
  improvement: { one: "Improvement", many: "Improvements" },
  unchanged: { one: "Unchanged", many: "Unchanged" },
  no_score: { one: "No score", many: "No score" },
  unmatched: { one: "Unmatched", many: "Unmatched" },
};

export const COMPARE_PARAMS = {
  ...PAGE_PARAMS,
  baseline: parseAsString,
  primary: parseAsString,
  change: parseAsStringEnum(Object.keys(CHANGE_NAMES) as Change[]),
};

export const loadCompareParams = createLoader(COMPARE_PARAMS);
