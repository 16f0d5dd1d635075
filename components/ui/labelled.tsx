import type { ComponentProps, ComponentType } from "react";
import { cn } from "./cn";
import { Field, type FieldLook } from "./field";
import { Input, Select, Textarea } from "./inputs";

type Look = FieldLook & { error?: string; mono?: boolean };

/** Puts a control in a `Field`. Props that are not the field's own go to the control. */
function labelled<Props extends { className?: string }>(Control: ComponentType<Props>) {
  return function Labelled({ label, hint, optional, className, error, mono, ...props }: Props & Look) {
    return (
      <Field {...{ label, hint, optional, className, error }}>
        {(control) => (
          <Control {...control} {...(props as unknown as Props)} className={cn(mono && "font-mono")} />
        )}
      </Field>
    );
  };
}

export const LabelledInput = labelled(Input);
export const LabelledTextarea = labelled(Textarea);
export const LabelledSelect = labelled(Select);

/** The field `name` of a plain form, as long as an item's name may be. */
export function NameInput(props: ComponentProps<typeof LabelledInput>) {
  return <LabelledInput name="name" maxLength={100} {...props} />;
}
