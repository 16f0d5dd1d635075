import { usePaths } from "../shell/viewer";
import { useAddress } from "../ui/use-address";
import { COMPARE_PARAMS, serializeCompareParams } from "./compare-params";

/** Gives the address of a comparison of other arms, with the evidence and the view that are chosen now. */
export function useCompareLink() {
  const paths = usePaths();
  const [{ primary, passes, view }] = useAddress(COMPARE_PARAMS);

  return (ids: string[], decidingKey?: string) =>
    serializeCompareParams(paths.compare(ids), { primary: primary ?? decidingKey ?? null, passes, view });
}
