import { useWatch } from "react-hook-form";
import { CHECK_NAMES, type CheckName } from "@/lib/core/schemas/evaluator";
import { Panel } from "../ui/card";
import { CheckboxField, SelectField, TextareaField, TextField } from "../ui/form";
import { Options } from "../ui/inputs";

const CHECK_HINTS: Record<CheckName, string> = {
  equals: "Space around the text does not count.",
  contains: "The text may be anywhere in the output.",
  regex: "A regular expression in RE2 syntax.",
  number: "Thousands commas do not count.",
  json: "The whole output must be JSON.",
};

export function AssertionFields() {
  const check: CheckName = useWatch({ name: "config.check" });

  return (
    <>
      <Panel title="What passes">
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField name="config.check" label="Check" hint={CHECK_HINTS[check]}>
            <Options labels={CHECK_NAMES} />
          </SelectField>
          {check !== "json" && (
            <TextField
              name="config.value"
              label="Value"
              mono
              hint="Fixed text, or {{expected}} for each case's own answer."
            />
          )}
          {check === "number" && (
            <TextField
              name="config.tolerance"
              label="Tolerance"
              optional
              numeric
              hint="How far off still passes."
            />
          )}
        </div>
        {check === "json" && (
          <TextareaField
            name="config.schema"
            label="JSON Schema"
            optional
            mono
            placeholder={'{"type": "object", "required": ["answer"]}'}
          />
        )}
        <div className="flex flex-wrap gap-x-6">
          <CheckboxField name="config.ignoreCase">Ignore upper and lower case</CheckboxField>
          <CheckboxField name="config.not">Pass when this is not so</CheckboxField>
        </div>
      </Panel>

      <Panel
        title="Part of the output"
        hint="Leave both empty to check all of it. An output without that part fails."
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField name="config.path" label="JSON field" optional mono placeholder="result.total" />
          <TextField
            name="config.extract"
            label="Extract with a pattern"
            optional
            mono
            placeholder="Answer: (.*)"
            hint="What the first pair of brackets matches."
          />
        </div>
      </Panel>
    </>
  );
}
