import { useId } from "react";
import {
  formatValue,
  MAX_LABEL_TEXT,
  optionLabels,
  stepsOf,
  type Field,
  type LabelValue,
} from "@/lib/core/review/label";
import { cn } from "../../ui/cn";
import { Input, Textarea } from "../../ui/inputs";
import { Kbd } from "../../ui/kbd";
import { toggled } from "../../ui/toggled";

interface Choice {
  value: boolean | number | string;
  digit: number | undefined;
}

/** The answers to pick from, each with its number key. None where the answer is typed. */
export function choicesOf(field: Field): Choice[] {
  const steps = stepsOf(field);
  // On a scale, the key is the value itself.
  if (steps?.every((step) => step >= 0 && step <= 10)) {
    return steps.map((value) => ({ value, digit: value < 10 ? value : steps.includes(0) ? undefined : 0 }));
  }

  const values = field.type === "boolean" ? [true, false] : (steps ?? optionLabels(field));
  return values.map((value, index) => ({ value, digit: index < 10 ? (index + 1) % 10 : undefined }));
}

export function withChoice({ type }: Field, current: LabelValue | undefined, { value }: Choice): LabelValue {
  if (type !== "multiple_choice") return value;
  return toggled(Array.isArray(current) ? current : [], String(value));
}

interface Props {
  field: Field;
  value: LabelValue | undefined;
  error: string | undefined;
  /** Whether the number keys answer this question. */
  isActive: boolean;
  disabled: boolean;
  onFocus(): void;
  /** Called when a number has been typed and the focus has left the form. */
  onTyped(): void;
  onChange(value: LabelValue): void;
}

export function FieldInput({ field, value, error, isActive, disabled, onFocus, onTyped, onChange }: Props) {
  const id = useId();
  const choices = choicesOf(field);
  const isMultiple = field.type === "multiple_choice";
  const typed = {
    "aria-labelledby": id,
    "aria-invalid": !!error,
    value: String(value ?? ""),
    onValue: onChange,
  };

  return (
    <fieldset
      disabled={disabled}
      data-question={field.id}
      onFocus={onFocus}
      className={cn(
        "-mx-4 min-w-0 border-l-2 border-transparent pr-4 pl-3.5",
        isActive && "pointer-fine:border-accent-ink",
      )}
    >
      <legend id={id} className="float-left mb-1.5 w-full font-medium wrap-anywhere">
        {field.name}
      </legend>

      {isMultiple && <p className="clear-both mb-1.5 text-xs text-muted">Choose all that apply.</p>}
      <div className="clear-both flex flex-wrap gap-1.5">
        {choices.map((choice) => (
          <label
            key={String(choice.value)}
            className="relative flex min-h-9 min-w-9 grow items-center justify-center gap-1.5 rounded-md border border-control/60 px-2.5 wrap-anywhere hover:bg-raised has-checked:border-accent has-checked:bg-accent has-checked:font-medium has-checked:text-white has-focus-visible:outline-2 has-focus-visible:outline-offset-1 has-focus-visible:outline-accent-ink has-disabled:opacity-60 pointer-coarse:min-h-11"
          >
            <input
              type={isMultiple ? "checkbox" : "radio"}
              name={id}
              className="absolute inset-0 size-full cursor-pointer appearance-none outline-none disabled:cursor-default"
              checked={[value].flat().includes(choice.value)}
              onChange={() => onChange(withChoice(field, value, choice))}
            />
            {choice.digit !== undefined && choice.digit !== choice.value && !disabled && (
              <Kbd className="pointer-events-none">{choice.digit}</Kbd>
            )}
            {formatValue(choice.value)}
          </label>
        ))}
        {field.type === "text" && <Textarea {...typed} maxLength={MAX_LABEL_TEXT} className="min-h-16" />}
        {field.type !== "text" && choices.length === 0 && (
          <Input
            {...typed}
            inputMode={(field.min ?? -1) < 0 ? "text" : "decimal"}
            placeholder={field.min === null ? undefined : `${field.min} to ${field.max}`}
            className="h-9"
            onBlur={({ relatedTarget, target }) =>
              target.value !== "" && !relatedTarget?.closest("form") && onTyped()
            }
          />
        )}
      </div>

      {error && (
        <p role="alert" className="mt-1 text-xs text-bad">
          {error}
        </p>
      )}
    </fieldset>
  );
}
