import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** False on the server, and in the browser's first drawing of a page that the server drew. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
