import { useCallback } from "react";
import { useDraftStore } from "@/components/data/use-draft-store";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const CONTROLS = ":is(select, textarea, input:not([type]), input[type=text])[name]:not([readonly])";

/** Dispatches a change event, so that a field controlled by React gets the value too. */
function fillIn(control: Control, value: string): void {
  if (!(control instanceof HTMLSelectElement)) control.setRangeText(value, 0, control.value.length, "end");
  else if ([...control.options].some((option) => option.value === value)) control.value = value;
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Keeps what is typed or chosen in the named fields of a plain form on this device, until `drop` is called. */
export function useDraftText(name: string) {
  const store = useDraftStore<[field: string, value: string][]>(name);

  const ref = useCallback(
    (form: HTMLFormElement) => {
      const controls = () => [...form.querySelectorAll<Control>(CONTROLS)];
      const kept = new Map(store.read());
      for (const control of controls()) {
        const value = kept.get(control.name);
        if (value !== undefined) fillIn(control, value);
      }

      // Save all the fields together, since a note belongs with the choice beside it.
      const keep = () => store.write(controls().map((control) => [control.name, control.value]));
      form.addEventListener("input", keep);
      return () => form.removeEventListener("input", keep);
    },
    [store],
  );

  return { ref, drop: () => store.write(null) };
}
