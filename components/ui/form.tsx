"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import {
  createContext,
  use,
  useEffect,
  useRef,
  useTransition,
  type ComponentProps,
  type ElementType,
  type ReactNode,
} from "react";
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
import { AppError, isClash, messageOf } from "@/lib/core/errors";
import { numberInputAdvice, parseNumberInput } from "@/lib/core/values/number-input";
import { useHydrated } from "../data/use-hydrated";
import { Button } from "./button";
import { ErrorCallout } from "./callout";
import { cn } from "./cn";
import { DraftNotice } from "./draft-notice";
import { ignoreHeldEnter } from "./held-enter";
import { Checkbox } from "./inputs";
import { LabelledInput, LabelledSelect, LabelledTextarea } from "./labelled";
import { useFormDraft, type DraftOptions } from "./use-form-draft";

/** A form checked by the schema that the server uses. `toInput` turns what is typed into what that schema takes. */
export function useSchemaForm<Values extends FieldValues, Output extends FieldValues>(
  schema: z.ZodType<Output, FieldValues>,
  stored: Values,
  toInput: (values: Values) => FieldValues = (values) => values,
) {
  const resolve = zodResolver(schema);
  const resolver = (values: Values, context: unknown, options: Parameters<typeof resolve>[2]) =>
    resolve(toInput(values), context, options);
  const form = useForm<Values, unknown, Output>({
    defaultValues: stored as DefaultValues<Values>,
    resolver: resolver as unknown as Resolver<Values, unknown, Output>,
  });
  return { ...form, stored };
}

export function withoutBlanks(values: Record<string, unknown>): Record<string, unknown> {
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
  form: UseFormReturn<Values, unknown, Output> & { stored: Values };
  onSubmit(output: Output): Promise<unknown>;
  disabled?: boolean;
  children: ReactNode;
}

const IsSaving = createContext(false);

/** Sends a form once. It stays busy until the page shows what came of it. */
function useSubmit<Values extends FieldValues, Output>(form: UseFormReturn<Values, unknown, Output>) {
  const [isSaving, startSaving] = useTransition();
  const isUnderWay = useRef(false);

  const submitTo = (save: (output: Output) => Promise<unknown>) =>
    form.handleSubmit((output) => {
      if (isUnderWay.current || isSaving) return;
      isUnderWay.current = true;
      startSaving(async () => {
        await save(output).catch((error) => showRefusal(form, error));
        isUnderWay.current = false;
      });
    });

  return { isSaving, submitTo };
}

function Frame<Values extends FieldValues, Output>({
  form,
  isSaving,
  disabled,
  children,
  ...props
}: Omit<FormProps<Values, Output>, "onSubmit"> & { isSaving: boolean } & ComponentProps<"form">) {
  return (
    <FormProvider {...form}>
      {/* POST, so that a form sent before its script has loaded puts no password in an address. */}
      <form method="post" noValidate onKeyDown={ignoreHeldEnter} {...props}>
        <fieldset
          disabled={disabled || props["aria-busy"] === true}
          className="grid min-w-0 grid-cols-1 gap-4"
        >
          <IsSaving value={isSaving}>{children}</IsSaving>
        </fieldset>
      </form>
    </FormProvider>
  );
}

/** For signing in and for passwords. It keeps nothing that is typed. */
export function CredentialsForm<Values extends FieldValues, Output>({
  onSubmit,
  ...props
}: FormProps<Values, Output>) {
  const { isSaving, submitTo } = useSubmit(props.form);
  return <Frame {...props} isSaving={isSaving} onSubmit={submitTo(onSubmit)} />;
}

/**
 * Keeps a draft of what is typed. If it edits something, its output has `basedOn`, the version that the edit began
 * on, which the use case must check.
 */
export function Form<Values extends FieldValues, Output>({
  draft: options,
  onSubmit,
  children,
  ...props
}: FormProps<Values, Output> & { draft: DraftOptions }) {
  const { form, disabled } = props;
  const element = useRef<HTMLFormElement>(null);
  const { isSaving, submitTo } = useSubmit(form);
  const draft = useFormDraft(form, element, { ...options, isSaving, disabled });

  // The script fills the fields in, and would write over anything typed before it has loaded.
  const isLoading = !useHydrated();
  useEffect(() => element.current?.querySelector<HTMLElement>("[autofocus]")?.focus(), [isLoading]);

  async function save(output: Output) {
    const values = structuredClone(form.getValues());
    const basedOn = draft.basedOn();
    try {
      await onSubmit(basedOn === undefined ? output : { ...output, basedOn });
      draft.saved(values);
    } catch (error) {
      if (isClash(error)) draft.refused();
      throw error;
    }
  }

  return (
    <Frame
      {...props}
      ref={element}
      aria-busy={isLoading && !disabled}
      isSaving={isSaving}
      onSubmit={submitTo(save)}
      onInputCapture={draft.touch}
      onClickCapture={draft.touch}
      onDropCapture={draft.touch}
    >
      {draft.news && <DraftNotice news={draft.news} onDiscard={draft.discard} />}
      {children}
    </Frame>
  );
}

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

/** Hidden in a read-only form. */
export function SubmitButton({ className, ...props }: ComponentProps<typeof Button>) {
  return (
    <Button
      type="submit"
      variant="primary"
      busy={use(IsSaving)}
      className={cn("[form:not([aria-busy=true])_fieldset:disabled_&]:hidden", className)}
      {...props}
    />
  );
}

export function CheckboxField({ name, children }: { name: string; children: ReactNode }) {
  return <Checkbox {...useFormContext().register(name)}>{children}</Checkbox>;
}
