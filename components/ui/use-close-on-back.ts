import { parseAsBoolean } from "nuqs";
import { useEffect, useEffectEvent } from "react";
import { useAddress } from "./use-address";
import { useWindowEvent } from "./use-window-event";

const PARAMS = { sheet: parseAsBoolean };

/** Makes Back call `close` for a sheet that has no URL. Call the returned function when the sheet closes. */
export function useCloseOnBack(close: () => void): () => void {
  const [, setParams] = useAddress(PARAMS);
  const addStep = useEffectEvent(() => setParams({ sheet: true }));
  useEffect(() => void addStep(), []);
  useWindowEvent("popstate", () => close());

  return () => void setParams({ sheet: null }, { history: "replace" });
}
