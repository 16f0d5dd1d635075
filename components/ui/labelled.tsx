import type { ComponentProps, ElementType } from "react";
import { cn } from "./cn";
import { Field, type FieldLook } from "./field";
import { Input, Select, Textarea } from "./inputs";

type Look = FieldLook & { error?: string; mono?: boolean };

type LabelledProps<Control extends ElementType> = ComponentProps<Control> & Look;

/** Separates the field's own props from the control's. */
function apart<Rest>({ label, hint, optional, className, error, mono, ...rest }: Look & Rest) {
  return [
    { label, hint, optional, className, error },
    { ...rest, className: cn(mono && "font-mono") },
  ] as const;
}

export function LabelledInput(props: LabelledProps<typeof Input>) {
  const [field, own] = apart(props);
  return <Field {...field}>{(control) => <Input {...control} {...own} />}</Field>;
}

export function LabelledTextarea(props: LabelledProps<typeof Textarea>) {
  const [field, own] = apart(props);
  return <Field {...field}>{(control) => <Textarea {...control} {...own} />}</Field>;
}

export function LabelledSelect(props: LabelledProps<typeof Select>) {
  const [field, own] = apart(props);
  return <Field {...field}>{(control) => <Select {...control} {...own} />}</Field>;
}
