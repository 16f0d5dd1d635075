import { useSyncExternalStore } from "react";
import { createDraftStorage } from "./draft-storage";

const STORAGE_FULL = "This browser's storage is full. Keep this page open until your work is saved.";

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/**
 * Records that are kept in this browser and seen by all its tabs. Each has its own key in `localStorage`, so
 * that two tabs that write at once cannot drop each other's.
 */
export function createDeviceStore<Item>(name: string) {
  const prefix = `${name} `;
  const storage = createDraftStorage<Item>(STORAGE_FULL);
  const listeners = new Set<() => void>();
  let items: ReadonlyMap<string, Item> | undefined;

  function all(): ReadonlyMap<string, Item> {
    if (items) return items;

    window.addEventListener("storage", ({ key }) => {
      if (key?.startsWith(prefix)) publish(key.slice(prefix.length), storage.getItem(key, null));
    });
    const stored = Object.keys(localStorage).flatMap((key): [string, Item][] => {
      const item = key.startsWith(prefix) ? storage.getItem(key, null) : null;
      return item === null ? [] : [[key.slice(prefix.length), item]];
    });
    return (items = new Map(stored));
  }

  function publish(key: string, item: Item | null): void {
    const next = new Map(all());
    if (item === null) next.delete(key);
    else next.set(key, item);
    items = next;
    for (const listener of listeners) listener();
  }

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  return {
    get: (key: string) => all().get(key),
    /** Null drops the record. */
    set(key: string, item: Item | null): void {
      publish(key, item);
      storage.setItem(prefix + key, item);
    },
    useAll: () => useSyncExternalStore<ReadonlyMap<string, Item>>(subscribe, all, () => NONE),
  };
}
