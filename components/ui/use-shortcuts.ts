import { useAtomValue } from "jotai";
import { atomWithStorage } from "jotai/utils";
import { useEffect } from "react";
import { useHydrated } from "../data/use-hydrated";
import { isTyping } from "./is-typing";
import { useWindowEvent } from "./use-window-event";

/** People who use speech input can turn off the keys that need no modifier. */
export const singleKeysAtom = atomWithStorage("assay-single-keys", true);

interface Shortcuts {
  /** Cmd or Ctrl with Enter: the only one that fires while text is typed, and then only in a form marked `data-shortcut-submits`. */
  submit?(): void;
  digit?(digit: number, event: KeyboardEvent): void;
  keys?: Record<string, (() => void) | undefined>;
}

const DOUBLE_PRESS_MS = 600;

/** Shared by all screens, since the second press of a double press reaches the screen that the first one opened. */
let lastSubmit: KeyboardEvent | undefined;

function isSecondSubmit(event: KeyboardEvent): boolean {
  const last = lastSubmit;
  lastSubmit = event;
  return !!last && event.timeStamp - last.timeStamp < DOUBLE_PRESS_MS;
}

/** Any other input between two presses shows that the second is deliberate. */
function forgetSubmit(): void {
  lastSubmit = undefined;
}

export function useShortcuts({ submit, digit, keys }: Shortcuts): void {
  const singleKeys = useAtomValue(singleKeysAtom);

  useWindowEvent("keydown", (event) => {
    // A held key must not run a scenario and then label it, or label one after another.
    if (event.repeat || event.isComposing) return;

    if (event.metaKey || event.ctrlKey) {
      const isElsewhere = isTyping(event) && !(event.target as Element).closest("[data-shortcut-submits]");
      if (event.key !== "Enter" || !submit || isElsewhere) return;
      event.preventDefault();
      return isSecondSubmit(event) ? undefined : submit();
    }
    forgetSubmit();
    if (isTyping(event))
      return event.key === "Escape" && !event.defaultPrevented
        ? (event.target as HTMLElement).blur()
        : undefined;
    if (event.altKey || !singleKeys) return;

    const action = keys?.[event.key.toLowerCase()];
    // Use the key's position, since on some layouts the top row gives digits only with Shift.
    const [, number] = /^(?:Digit|Numpad)(\d)$/.exec(event.code) ?? [];
    if (action) {
      event.preventDefault();
      action();
    } else if (number) digit?.(Number(number), event);
  });

  useEffect(() => {
    // These listeners are never removed: the browser adds each only once, and other screens rely on them.
    window.addEventListener("pointerdown", forgetSubmit);
    window.addEventListener("input", forgetSubmit);
  }, []);
}

const commandKey = () => (/Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl");

export const submitKeys = () => `${commandKey()} ↵`;

/** The name of the command key, safe to use in server-rendered components. */
export const useCommandKey = () => (useHydrated() ? commandKey() : "Ctrl");
