import type { ComponentProps } from "react";
import { cn } from "./cn";
import { Field, type FieldLook } from "./field";
import { Input, Select, Textarea } from "./inputs";

export type LabelledProps<Tag extends "input" | "textarea" | "select"> = ComponentProps<Tag> &
  FieldLook & { error?: string; mono?: boolean };

/** Separates the field's own props from the control's. */
function splitProps<Rest>({
  label,
  hint,
  optional,
  className,
  error,
  mono,
  ...rest
}: FieldLook & { error?: string; mono?: boolean } & Rest) {
  return [
    { label, hint, optional, className, error },
    { ...rest, className: cn(mono && "font-mono") },
  ] as const;
}

export function LabelledInput(props: LabelledProps<"input">) {
  const [field, own] = splitProps(props);
  return <Field {...field}>{(control) => <Input {...control} {...own} />}</Field>;
}

export function LabelledTextarea(props: LabelledProps<"textarea">) {
  const [field, own] = splitProps(props);
  return <Field {...field}>{(control) => <Textarea {...control} {...own} />}</Field>;
}

export function LabelledSelect(props: LabelledProps<"select">) {
  const [field, own] = splitProps(props);
  return <Field {...field}>{(control) => <Select {...control} {...own} />}</Field>;
}
