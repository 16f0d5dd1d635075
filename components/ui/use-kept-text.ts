import { useCallback } from "react";
import { useDraftStore } from "../data/use-draft-store";

type TextControl = HTMLInputElement | HTMLTextAreaElement;

const TEXT_CONTROLS = ":is(textarea, input:not([type]), input[type=text])[name]:not([readonly])";

/** Keeps what is typed into the named text fields of a plain form on this device, until `drop` is called. */
export function useKeptText(name: string) {
  const store = useDraftStore<[field: string, text: string][]>(name);

  const ref = useCallback(
    (form: HTMLFormElement) => {
      const typed = new Map(store.read());
      for (const control of form.querySelectorAll<TextControl>(TEXT_CONTROLS)) {
        const text = typed.get(control.name);
        if (text === undefined) continue;
        // React takes this as typing, so a field that it controls gets the text too.
        control.setRangeText(text, 0, control.value.length, "end");
        control.dispatchEvent(new Event("input", { bubbles: true }));
      }

      function keep({ target }: Event) {
        const control = target as TextControl;
        if (control.matches(TEXT_CONTROLS)) store.write([...typed.set(control.name, control.value)]);
      }
      form.addEventListener("input", keep);
      return () => form.removeEventListener("input", keep);
    },
    [store],
  );

  return { ref, drop: () => store.write(null) };
}
