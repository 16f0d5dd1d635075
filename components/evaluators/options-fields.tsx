import { useFormContext, useWatch } from "react-hook-form";
import type { ChoiceOption } from "@/lib/core/score/scores";
import { linesOf } from "@/lib/core/values/text";
import { TextareaField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";
import { toggled } from "../ui/toggled";

export interface OptionValues {
  /** One option on each line. */
  options: string;
  passing: string[];
}

export function optionValues(options: ChoiceOption[] = []): OptionValues {
  return {
    options: options.map(({ label }) => label).join("\n"),
    passing: options.filter(({ passes }) => passes).map(({ label }) => label),
  };
}

export function optionsInput({ options, passing }: OptionValues): ChoiceOption[] {
  return linesOf(options).map((label) => ({ label, passes: passing.includes(label) }));
}

/** Fields for a choice's options, with names that start with `at`. With `prompt`, it also asks which options pass. */
export function OptionsFields({ at, prompt }: { at: string; prompt?: string }) {
  const { setValue } = useFormContext();
  const { options = "", passing = [] }: Partial<OptionValues> = useWatch({ name: at }) ?? {};
  const labels = [...new Set(linesOf(options))];
  const toggle = (label: string) => setValue(`${at}.passing`, toggled(passing, label));

  return (
    <>
      <TextareaField name={`${at}.options`} label="Options" hint="One on each line." />
      {prompt && labels.length > 0 && (
        <div className="flex flex-wrap items-center gap-x-4">
          <span className="text-muted">{prompt}</span>
          {labels.map((label) => (
            <Checkbox key={label} checked={passing.includes(label)} onChange={() => toggle(label)}>
              {label}
            </Checkbox>
          ))}
        </div>
      )}
    </>
  );
}
