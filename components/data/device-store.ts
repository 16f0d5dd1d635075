import { useSyncExternalStore } from "react";
import { toast } from "sonner";

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/**
 * Records that are kept in this browser and seen by all its tabs. Each has its own key in `localStorage`, so
 * that two tabs that write at once cannot drop each other's.
 */
export function createDeviceStore<Item>(name: string) {
  const prefix = `${name} `;
  const listeners = new Set<() => void>();
  let items: ReadonlyMap<string, Item> | undefined;

  function load(storageKey: string): Item | null {
    try {
      return JSON.parse(localStorage.getItem(storageKey) ?? "null") as Item | null;
    } catch {
      return null;
    }
  }

  function all(): ReadonlyMap<string, Item> {
    if (items) return items;

    window.addEventListener("storage", ({ key }) => {
      if (key?.startsWith(prefix)) publish(key.slice(prefix.length), load(key));
    });
    const stored = Object.keys(localStorage).flatMap((key): [string, Item][] => {
      const item = key.startsWith(prefix) ? load(key) : null;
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
      try {
        if (item === null) localStorage.removeItem(prefix + key);
        else localStorage.setItem(prefix + key, JSON.stringify(item));
      } catch {
        toast.error("This browser's storage is full. Keep this page open until your work is saved.", {
          id: "storage-full",
        });
      }
    },
    useAll: () => useSyncExternalStore<ReadonlyMap<string, Item>>(subscribe, all, () => NONE),
  };
}
