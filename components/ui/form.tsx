"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { useEffect, type ComponentProps, type ReactNode } from "react";
import {
  FormProvider,
  get,
  useForm,
  useFormContext,
  useFormState,
  type DefaultValues,
  type FieldError,
  type FieldValues,
  type Path,
  type Resolver,
  type UseFormReturn,
} from "react-hook-form";
import type { z } from "zod";
import { AppError, messageOf } from "@/lib/core/errors";
import { Button } from "./button";
import { ErrorCallout } from "./callout";
import { cn } from "./cn";
import { Checkbox } from "./inputs";
import { LabelledInput, LabelledSelect, LabelledTextarea, type LabelledProps } from "./labelled";

/** A form checked by the schema that the server uses. `toInput` turns what is typed into what that schema takes. */
export function useSchemaForm<Values extends FieldValues, Output extends FieldValues>(
  schema: z.ZodType<Output, FieldValues>,
  defaultValues: Values,
  toInput: (values: Values) => FieldValues = (values) => values,
) {
  const resolve = zodResolver(schema);
  const resolver = (values: Values, context: unknown, options: Parameters<typeof resolve>[2]) =>
    resolve(toInput(values), context, options);
  return useForm<Values, unknown, Output>({
    defaultValues: defaultValues as DefaultValues<Values>,
    resolver: resolver as unknown as Resolver<Values, unknown, Output>,
  });
}

/** Leaves out what was not filled in, so that it is not sent. */
export function filledIn(values: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== "" && value !== undefined && value !== false),
  );
}

/** Shows a refusal beside the field that it names, if that is on the page, or else above the buttons. */
export function showRefusal<Values extends FieldValues, Output>(
  form: UseFormReturn<Values, unknown, Output>,
  error: unknown,
): void {
  const field = error instanceof AppError ? error.field : undefined;
  const isOnPage = field !== undefined && document.getElementsByName(field).length > 0;
  form.setError(
    isOnPage ? (field as Path<Values>) : "root",
    { message: messageOf(error) },
    { shouldFocus: isOnPage },
  );
}

interface FormProps<Values extends FieldValues, Output> {
  form: UseFormReturn<Values, unknown, Output>;
  onSubmit(output: Output): Promise<unknown>;
  disabled?: boolean;
  children: ReactNode;
}

export function Form<Values extends FieldValues, Output>({
  form,
  onSubmit,
  disabled,
  children,
}: FormProps<Values, Output>) {
  const submit = form.handleSubmit((output) => onSubmit(output).catch((error) => showRefusal(form, error)));
  return (
    <FormProvider {...form}>
      {/* POST, so that a form sent before its script has loaded puts no password in an address. */}
      <form method="post" noValidate onSubmit={submit}>
        <fieldset disabled={disabled} className="grid min-w-0 grid-cols-1 gap-4">
          {children}
        </fieldset>
      </form>
    </FormProvider>
  );
}

/** The error of a list as a whole, as opposed to its items'. */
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

type BoundProps<Tag extends "input" | "textarea" | "select"> = LabelledProps<Tag> & { name: string };

/** Anything but a number reaches the schema as NaN, and is refused there. */
const asNumber = (value: unknown) => (String(value ?? "").trim() === "" ? undefined : Number(value));

export function TextField({ name, numeric, ...props }: BoundProps<"input"> & { numeric?: boolean }) {
  return (
    <LabelledInput
      error={useFieldError(name)}
      inputMode={numeric ? "decimal" : undefined}
      spellCheck={false}
      {...props}
      {...useFormContext().register(name, numeric ? { setValueAs: asNumber } : {})}
    />
  );
}

export function TextareaField({ name, ...props }: BoundProps<"textarea">) {
  return <LabelledTextarea error={useFieldError(name)} {...props} {...useFormContext().register(name)} />;
}

/** With `among`, the values now on offer, a choice that is no longer one of them is cleared. */
export function SelectField({ name, among, ...props }: BoundProps<"select"> & { among?: readonly string[] }) {
  const { register, getValues, setValue } = useFormContext();
  useEffect(() => {
    if (among && getValues(name) && !among.includes(getValues(name))) setValue(name, "");
  }, [among, name, getValues, setValue]);
  return <LabelledSelect error={useFieldError(name)} {...props} {...register(name)} />;
}

/** A form that cannot be changed shows none. */
export function SubmitButton({ className, ...props }: ComponentProps<typeof Button>) {
  const { isSubmitting } = useFormState();
  return (
    <Button
      type="submit"
      variant="primary"
      busy={isSubmitting}
      className={cn("[fieldset:disabled_&]:hidden", className)}
      {...props}
    />
  );
}

export function CheckboxField({ name, children }: { name: string; children: ReactNode }) {
  return <Checkbox {...useFormContext().register(name)}>{children}</Checkbox>;
}
