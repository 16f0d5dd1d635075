import { parseAsInteger, parseAsJson, parseAsString } from "nuqs";
import { caseFilter } from "@/lib/core/dataset/schema";
import { useAddress } from "../../ui/use-address";

const PARAMS = {
  version: parseAsInteger,
  slice: parseAsString,
  search: parseAsString.withDefault(""),
  conditions: parseAsJson((value) => caseFilter.shape.conditions.parse(value)).withDefault([]),
};

/** The filter on the cases, kept in the URL. */
export function useFilter() {
  return useAddress(PARAMS);
}
