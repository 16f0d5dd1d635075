import { useController, useFormContext } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { DEFAULT_PASS_MARK, SCALES } from "@/lib/core/evaluator/scale";
import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import { linesOf } from "@/lib/core/values/text";
import { defaultModel, jsonText, ModelFields, modelSettingsOf } from "../../connections/model-fields";
import { Panel } from "../../ui/card";
import { withoutBlanks } from "../../ui/form";
import { TextareaField } from "../../ui/form-fields";
import { Checkbox } from "../../ui/inputs";
import { ExampleList } from "../example-list";
import { optionValues } from "../options-fields";
import { scaleInput, ScoreFields, type WithScale } from "../score-fields";
import { StartFrom } from "../start-from";
import type { KindForm } from "./kind-form";

type Config = EvaluatorConfigOf<"judge">;

function JudgeFields({ connections, isNew }: { connections: ConnectionChoice[]; isNew: boolean }) {
  const { register } = useFormContext();
  const { field: examples } = useController<{ config: Config }, "config.examples">({
    name: "config.examples",
  });

  return (
    <>
      <Panel title="Model and criteria">
        <ModelFields connections={connections}>
          <Checkbox {...register("config.structuredVerdict")}>
            Ask for the verdict as structured output, where the model takes it
          </Checkbox>
        </ModelFields>
        {isNew && <StartFrom />}
        <TextareaField
          name="config.rubric"
          label="Rubric"
          placeholder="The output answers the question, and agrees with the expected answer."
        />
        <TextareaField name="config.checklist" label="Checklist" optional hint="One point on each line." />
        <ExampleList
          examples={examples.value ?? []}
          onRemove={(index) => examples.onChange(examples.value?.toSpliced(index, 1))}
        />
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
          <Checkbox {...register("config.wholeConversation")}>Grades the whole conversation</Checkbox>
        </div>
      </Panel>
      <ScoreFields scales={SCALES} />
    </>
  );
}

export const judge: KindForm<Config, WithScale<Omit<Config, "checklist">> & { checklist: string }> = {
  hint: "A model reads each output, by your criteria.",
  help: [
    "It is shown your criteria. The input, the expected answer, any context and tool calls, and the output follow, fenced off as data.",
    "It gives a reason with every verdict. A reply that cannot be read counts as a grading error, never as 0.",
    "Once it is saved, test it on a few outputs, then check it against people under Calibration.",
  ],
  Fields: JudgeFields,
  reset: { scale: "score", passAt: DEFAULT_PASS_MARK },
  toValues: (
    {
      model,
      checklist = [],
      examples,
      needs = [],
      scale = "score",
      passAt = DEFAULT_PASS_MARK,
      options,
      extraBody,
      structuredVerdict = !model,
    },
    connections,
  ) => ({
    examples,
    needs,
    scale,
    passAt,
    structuredVerdict,
    extraBody: jsonText(extraBody),
    model: model ?? defaultModel(connections),
    checklist: checklist.join("\n"),
    ...optionValues(options),
  }),
  toConfig: ({
    rubric,
    checklist,
    examples,
    needs,
    oneOrder,
    wholeConversation,
    structuredVerdict,
    ...values
  }) => ({
    ...modelSettingsOf(values),
    structuredVerdict,
    ...withoutBlanks({
      rubric,
      wholeConversation,
      checklist: !!checklist.trim() && linesOf(checklist),
      examples: !!examples?.length && examples,
      needs: !!needs?.length && needs,
      ...scaleInput(values),
      oneOrder: values.scale === "pairwise" && oneOrder,
    }),
  }),
};
