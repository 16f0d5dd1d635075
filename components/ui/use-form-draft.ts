import { useEffect, useEffectEvent, useRef, useState, type RefObject } from "react";
import type { FieldValues, UseFormReturn } from "react-hook-form";
import { mergeEdits, sameValues, type OtherChange } from "@/lib/core/values/merge-edits";
import { useDraftStore } from "../data/use-draft-store";
import { useWindowEvent } from "./use-window-event";

export interface DraftOptions {
  /** What is being edited or made, such as `agent ${id}` or "new agent". */
  name: string;
  /** The `editVersion` of what is being edited, or null if the form makes something new. */
  version: string | null;
  /** A value that only follows from the fields. A change to it is not reported. */
  derived?: string;
}

/** The stored version and values that an edit began from. */
interface Start<Values> {
  version: string | null;
  base: Values;
}

export type DraftEvent = { kind: "restored" } | { kind: "changed"; others: OtherChange[]; hasEdits: boolean };

/** Replaces row numbers in a field's name with `*`. */
const inAnyRow = (name: string) => name.replace(/\.\d+\b/g, ".*");

function withoutFields<Values>(values: Values, names: Set<string>, path = ""): Values {
  if (names.has(inAnyRow(path))) return "" as Values;
  if (typeof values !== "object" || values === null) return values;
  const inner = (value: unknown, key: string | number) =>
    withoutFields(value, names, path ? `${path}.${key}` : String(key));
  return (
    Array.isArray(values)
      ? values.map(inner)
      : Object.fromEntries(Object.entries(values).map(([key, value]) => [key, inner(value, key)]))
  ) as Values;
}

/**
 * Keeps what is typed into a form on this device, apart from its password fields. When the stored values change,
 * they are brought into the form under what was typed, and `news` says so.
 */
export function useFormDraft<Values extends FieldValues, Output>(
  form: UseFormReturn<Values, unknown, Output> & { stored: Values },
  element: RefObject<HTMLFormElement | null>,
  { name, version, derived, isSaving, disabled }: DraftOptions & { isSaving: boolean; disabled?: boolean },
) {
  const store = useDraftStore<Start<Values> & { values: Values }>(name);
  const [news, setNews] = useState<DraftEvent>();
  const start = useRef<Start<Values>>({ version, base: form.stored });
  const secrets = useRef(new Set<string>());
  // Fields also set values by themselves, which must not create a draft.
  const isTouched = useRef(false);
  const ownsDraft = useRef(false);
  const lastSave = useRef<"saved" | "refused">(undefined);

  function keep() {
    if (!isTouched.current) return;
    for (const input of element.current?.querySelectorAll<HTMLInputElement>("[type=password]") ?? [])
      secrets.current.add(inAnyRow(input.name));

    const base = withoutFields(start.current.base, secrets.current);
    const values = withoutFields(form.getValues(), secrets.current);
    const hasEdits = !sameValues(base, values);
    // A form with no edits leaves another tab's draft alone.
    if (hasEdits) store.write({ version: start.current.version, base, values });
    else if (ownsDraft.current) store.write(null);
    ownsDraft.current = hasEdits;
  }

  // Without this option, a field that has no value in `values` keeps its text.
  const show = (values: Values) => form.reset(values, { keepFieldsRef: true });

  /** Shows the stored values, with the edits from `base` to `values` over them. */
  function rebase(base: Values, values: Values, under = form.stored) {
    const { merged, others } = mergeEdits(base, values, under);
    start.current = { version, base: form.stored };
    if (!sameValues(merged, form.getValues())) show(merged);
    return {
      others: others.filter(({ path }) => !`${path}.`.startsWith(`${derived}.`)),
      hasEdits: !sameValues(merged, form.stored),
    };
  }

  const restore = useEffectEvent(() => {
    const draft = disabled ? null : store.read();
    if (!draft) return;
    // In a form for something new, the draft keeps its own defaults. Current defaults fill only its empty fields.
    const under = version === null ? mergeEdits({} as Values, draft.base, form.stored).merged : form.stored;
    const result = rebase(draft.base, draft.values, under);
    if (!result.hasEdits) return store.write(null);
    ownsDraft.current = true;
    setNews(draft.version === version ? { kind: "restored" } : { kind: "changed", ...result });
  });

  const catchUp = useEffectEvent(() => {
    const last = lastSave.current;
    if (version === null || (version === start.current.version && last !== "saved")) return;
    lastSave.current = undefined;

    const result = rebase(start.current.base, form.getValues());
    keep();
    if (last === "saved" || (last === undefined && !result.hasEdits)) return;
    form.clearErrors("root");
    setNews({ kind: "changed", ...result });
  });

  const keepLatest = useEffectEvent(keep);

  // eslint-disable-next-line react-hooks/set-state-in-effect -- the server has no draft to render
  useEffect(() => restore(), [store]);
  useEffect(() => void (isSaving || catchUp()), [isSaving, version]);

  const { subscribe } = form;
  // Also save on leaving, since another tab may have dropped or replaced the draft since the last keystroke.
  useWindowEvent("pagehide", keep);
  useEffect(() => {
    const write = () => keepLatest();
    const unsubscribe = subscribe({ formState: { values: true }, callback: write });
    return () => {
      unsubscribe();
      write();
    };
  }, [subscribe]);

  function drop() {
    if (ownsDraft.current) store.write(null);
    isTouched.current = ownsDraft.current = false;
    setNews(undefined);
  }

  return {
    news,
    touch: () => void (isTouched.current = true),
    basedOn: () => start.current.version ?? undefined,
    refused: () => void (lastSave.current = "refused"),

    /** What was typed after `values` were sent is still an edit. */
    saved(values: Values) {
      start.current = { ...start.current, base: values };
      lastSave.current = "saved";
      drop();
      isTouched.current = version !== null && !sameValues(values, form.getValues());
    },

    discard() {
      drop();
      start.current = { version, base: form.stored };
      show(form.stored);
    },
  };
}
