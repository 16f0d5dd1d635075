import { useMemo, useState } from "react";
import { useDraftStore } from "./use-draft-store";
import { useHydrated } from "./use-hydrated";

/** State that is saved as the viewer's draft, for fields outside a `Form`. Null means that there is no draft. */
export function useDraftState<State>(name: string): [State | null, (state: State | null) => void] {
  const store = useDraftStore<State>(name);
  // The server renders no draft, and the browser's first render must match it.
  const isHydrated = useHydrated();
  const stored = useMemo(() => (isHydrated ? store.read() : null), [store, isHydrated]);
  const [changed, setChanged] = useState<{ store: typeof store; state: State | null }>();

  function set(state: State | null): void {
    store.write(state);
    setChanged({ store, state });
  }

  return [changed?.store === store ? changed.state : stored, set];
}
