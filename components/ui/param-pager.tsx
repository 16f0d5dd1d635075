"use client";

import { PAGE_PARAMS } from "./list-params";
import { Pager } from "./pager";
import { useAddress } from "./use-address";

/** Paging that lives in the address, for a list that the server reads. */
export function ParamPager({ total, size }: { total: number; size?: number }) {
  const [{ page }, setParams] = useAddress(PAGE_PARAMS, { shallow: false });
  return <Pager page={page} total={total} size={size} onChange={(next) => setParams({ page: next })} />;
}
