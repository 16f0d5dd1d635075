import { useSearchParams } from "next/navigation";
import { parseAsBoolean, parseAsString, parseAsStringLiteral } from "nuqs";
import { AppError } from "@/lib/core/errors";
import { FILTER_KEYS, filterFromQuery, filterToQuery, type TraceFilter } from "@/lib/core/production/filter";
import { useAddress } from "../../ui/use-address";

const FILTER_PARAMS = Object.fromEntries(FILTER_KEYS.map((key) => [key, parseAsString])) as Record<
  keyof TraceFilter,
  typeof parseAsString
>;

const PAGE_PARAMS = {
  show: parseAsStringLiteral(["traces", "sessions"] as const).withDefault("traces"),
  trace: parseAsString,
  connect: parseAsBoolean.withDefault(false),
};

/** The keys that are no part of the filter. Any sheet may add `sheet`, and a link may name its team. */
const OTHER_KEYS = [...Object.keys(PAGE_PARAMS), "sheet", "teamId"];

/** What the Traces page keeps in its address. `filter` is null where the address is not understood. */
export function useTraceAddress() {
  const [values, setParams] = useAddress({ ...FILTER_PARAMS, ...PAGE_PARAMS }, { sheet: "trace" });
  const { show, trace, connect } = values;

  // `values` runs ahead of the address, but knows nothing of a key that is misspelt or given twice.
  const address = useSearchParams();
  const query = new URLSearchParams(address);
  for (const key of FILTER_KEYS.filter((key) => address.getAll(key).length < 2)) {
    if (values[key] === null) query.delete(key);
    else query.set(key, values[key]);
  }

  let filter: TraceFilter | null = null;
  let refusal: AppError | null = null;
  try {
    filter = filterFromQuery(query, OTHER_KEYS);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    refusal = error;
  }

  function setFilter(next: TraceFilter, nextShow = show) {
    const texts = new URLSearchParams(filterToQuery(next));
    return setParams({
      ...Object.fromEntries(FILTER_KEYS.map((key) => [key, texts.get(key)])),
      show: nextShow,
    });
  }

  return { filter, refusal, show, trace, connect, setFilter, setParams };
}
