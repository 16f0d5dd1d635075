import { useFieldArray, useWatch } from "react-hook-form";
import { SCORE_TYPES } from "@/lib/core/review/question-schema";
import type { Definition } from "@/lib/core/score/scores";
import { OptionsFields } from "../../evaluators/options-fields";
import { ErrorCallout } from "../../ui/callout";
import { Panel } from "../../ui/card";
import { SelectField, TextField, useOwnError } from "../../ui/form-fields";
import { AddButton, RemoveButton } from "../../ui/form-rows";
import { Select } from "../../ui/inputs";
import { questionValues, type QuestionValues, type ReviewValues } from "./review-values";

export function QuestionList({ earlier }: { earlier: Definition[] }) {
  const { fields, append, remove } = useFieldArray<ReviewValues, "questions">({ name: "questions" });

  return (
    <Panel
      title="Questions"
      hint="Every label also has a note, a corrected answer and “Can't judge”. Questions and options can be added later, but not changed."
    >
      {fields.map(({ id }, index) => (
        <Question
          key={id}
          at={`questions.${index}`}
          label={`Question ${index + 1}`}
          onRemove={() => remove(index)}
        />
      ))}
      <ErrorCallout error={{ message: useOwnError("questions") }} />

      <div className="flex flex-wrap gap-2">
        <AddButton onClick={() => append(questionValues({}))}>Add a question</AddButton>
        {earlier.length > 0 && (
          <Select
            aria-label="Reuse a question"
            className="w-56"
            value=""
            onValue={(value) => append(questionValues(earlier[Number(value)] ?? {}))}
            blank="Reuse a question…"
            items={earlier.map(({ name, type }, id) => ({
              id,
              name: `${name} (${SCORE_TYPES[type].toLowerCase()})`,
            }))}
          />
        )}
      </div>
    </Panel>
  );
}

interface QuestionProps {
  /** Its path in the form. */
  at: string;
  label: string;
  onRemove(): void;
}

export function Question({ at, label, onRemove }: QuestionProps) {
  const { type }: Partial<QuestionValues> = useWatch({ name: at }) ?? {};

  return (
    <div role="group" aria-label={label} className="grid grid-cols-1 gap-3 rounded-md border p-3">
      <div className="grid grid-cols-[1fr_auto] gap-3 sm:grid-cols-[3fr_2fr_auto]">
        <TextField name={`${at}.name`} label="Question" className="max-sm:col-span-full" />
        <SelectField name={`${at}.type`} label="Answer" labels={SCORE_TYPES} />
        <RemoveButton label={label.toLowerCase()} onClick={onRemove} />
      </div>

      {type === "boolean" && (
        <SelectField
          name={`${at}.direction`}
          label="The good answer"
          className="sm:w-48"
          labels={{ higher: "Yes", lower: "No" }}
        />
      )}

      {(type === "integer" || type === "decimal") && (
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
          <TextField name={`${at}.min`} label="From" numeric />
          <TextField name={`${at}.max`} label="To" numeric />
          <SelectField
            name={`${at}.direction`}
            label="Better is"
            labels={{ higher: "Higher", lower: "Lower" }}
          />
          <TextField name={`${at}.passAt`} label="Pass mark" optional numeric />
        </div>
      )}

      {(type === "single_choice" || type === "multiple_choice") && (
        <OptionsFields
          at={at}
          prompt={type === "single_choice" ? "For a pass rate, tick what passes:" : undefined}
        />
      )}
    </div>
  );
}
