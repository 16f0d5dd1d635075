import { parseAsBoolean } from "nuqs";
import { useEffect, useEffectEvent } from "react";
import { useAddress } from "./use-address";

const PARAMS = { sheet: parseAsBoolean };

/** Makes Back call `close` for a sheet that has no URL. Call the returned function when the sheet closes. */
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
