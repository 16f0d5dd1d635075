import { parseAsBoolean } from "nuqs";
import { useEffect, useEffectEvent } from "react";
import { useAddress } from "./use-address";

const PARAMS = { sheet: parseAsBoolean };

/** Has Back call `close` for a sheet that no address can open. Call what it gives once the sheet does close. */
export function useCloseOnBack(close: () => void): () => void {
  const [, setParams] = useAddress(PARAMS);
  const addStep = useEffectEvent(() => setParams({ sheet: true }));
  const onBack = useEffectEvent(close);

  useEffect(() => {
    void addStep();
    const listener = () => onBack();
    window.addEventListener("popstate", listener);
    return () => window.removeEventListener("popstate", listener);
  }, []);

  return () => void setParams({ sheet: null }, { history: "replace" });
}
