"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import {
  createContext,
  use,
  useEffect,
  useRef,
  useTransition,
  type ComponentProps,
  type ReactNode,
} from "react";
import {
  FormProvider,
  useForm,
  type DefaultValues,
  type FieldValues,
  type Path,
  type Resolver,
  type UseFormReturn,
} from "react-hook-form";
import type { z } from "zod";
import { AppError, isClash, messageOf } from "@/lib/core/errors";
import { useHydrated } from "../data/use-hydrated";
import { Button } from "./button";
import { cn } from "./cn";
import { DraftNotice } from "./draft-notice";
import { ignoreHeldEnter } from "./held-enter";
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
