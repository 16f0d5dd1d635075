"use client";

import { useEffect, type ComponentProps, type ElementType, type ReactNode } from "react";
import { get, useFormContext, useFormState, type FieldError } from "react-hook-form";
import { numberInputAdvice, parseNumberInput } from "@/lib/core/values/number-input";
import { ErrorCallout } from "./callout";
import { Checkbox } from "./inputs";
import { LabelledInput, LabelledSelect, LabelledTextarea } from "./labelled";

/** The error of a list field itself, not those of its items. */
export function useOwnError(name: string): string | undefined {
  const error = get(useFormState().errors, name) as (FieldError & { root?: FieldError }) | undefined;
  return error?.message ?? error?.root?.message;
}

/** A list that is typed into one field shows its items' errors there too. */
function useFieldError(name: string): string | undefined {
  const error: unknown = get(useFormState().errors, name);
  const [item] = Array.isArray(error) ? error.filter(Boolean) : [];
  return useOwnError(name) ?? item?.message ?? item?.label?.message;
}

export function FormError({ name = "root" }: { name?: string }) {
  return <ErrorCallout error={{ message: useFieldError(name) }} />;
}

type BoundProps<Control extends ElementType> = ComponentProps<Control> & { name: string };

/** Text that is not a number stays as it was typed, and the schema refuses it. */
function asNumber(value: unknown, unit?: string) {
  if (typeof value !== "string") return value ?? undefined;
  return value.trim() === "" ? undefined : (parseNumberInput(value, unit) ?? value);
}

/** A `numeric` field may be typed with its `unit`, such as "%". */
export function TextField({
  name,
  numeric,
  unit,
  ...props
}: BoundProps<typeof LabelledInput> & { numeric?: boolean; unit?: string }) {
  const { register, getValues } = useFormContext();
  const error = useFieldError(name);
  const value: unknown = getValues(name);
  return (
    <LabelledInput
      error={error && numeric && typeof value === "string" ? numberInputAdvice(value) : error}
      inputMode={numeric ? "decimal" : undefined}
      spellCheck={false}
      {...props}
      {...register(name, numeric ? { setValueAs: (typed) => asNumber(typed, unit) } : {})}
    />
  );
}

export function TextareaField({ name, ...props }: BoundProps<typeof LabelledTextarea>) {
  return <LabelledTextarea error={useFieldError(name)} {...props} {...useFormContext().register(name)} />;
}

/** With `among`, the values now on offer, a choice that is no longer one of them is cleared. */
export function SelectField({
  name,
  among,
  ...props
}: BoundProps<typeof LabelledSelect> & { among?: readonly string[] }) {
  const { register, getValues, setValue } = useFormContext();
  useEffect(() => {
    if (among && getValues(name) && !among.includes(getValues(name))) setValue(name, "");
  }, [among, name, getValues, setValue]);
  return <LabelledSelect error={useFieldError(name)} {...props} {...register(name)} />;
}

export function CheckboxField({ name, children }: { name: string; children: ReactNode }) {
  return <Checkbox {...useFormContext().register(name)}>{children}</Checkbox>;
}
