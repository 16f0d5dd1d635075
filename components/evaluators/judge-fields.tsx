import { useFormContext, useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { SCALES, type Scale } from "@/lib/core/evaluator/schema";
import { ModelFields } from "../connections/model-fields";
import { Panel } from "../ui/card";
import { CheckboxField, SelectField, TextareaField, TextField } from "../ui/form";
import { Checkbox, Options } from "../ui/inputs";
import type { EvaluatorValues } from "./evaluator-values";
import { OptionsFields } from "./options-fields";
import { StartFrom } from "./start-from";

export function JudgeFields({ connections, isNew }: { connections: ConnectionChoice[]; isNew: boolean }) {
  const { register } = useFormContext<EvaluatorValues>();

  return (
    <>
      <Panel title="Model and criteria">
        <ModelFields connections={connections} />
        {isNew && <StartFrom />}
        <TextareaField
          name="config.rubric"
          label="Rubric"
          placeholder="The output answers the question, and agrees with the expected answer."
        />
        <TextareaField name="config.checklist" label="Checklist" optional hint="One point on each line." />
        <div className="flex flex-wrap gap-x-6">
          <Checkbox value="expected" {...register("config.needs")}>
            Needs an expected answer
          </Checkbox>
          <Checkbox value="context" {...register("config.needs")}>
            Needs retrieved context or tool results
          </Checkbox>
          <Checkbox value="checklist" {...register("config.needs")}>
            Needs the case&apos;s own points
          </Checkbox>
        </div>
      </Panel>
      <ScoreFields scales={SCALES} />
    </>
  );
}

/** The score definition that a judge or a validator writes. */
export function ScoreFields({ scales }: { scales: Partial<Record<Scale, string>> }) {
  const scale: Scale = useWatch({ name: "config.scale" });

  return (
    <Panel title="Score">
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField name="config.scale" label="It gives">
          <Options labels={scales} />
        </SelectField>
        {scale === "score" && <PassMark />}
      </div>
      {scale === "choice" && <OptionsFields at="config" prompt="Tick what passes:" />}
      {scale === "pairwise" && (
        <CheckboxField name="config.oneOrder">
          Ask in one order only. It costs half, but judges favour a position.
        </CheckboxField>
      )}
    </Panel>
  );
}

export function PassMark() {
  return <TextField name="config.passAt" label="Pass mark" numeric hint="A score of this or more passes." />;
}
