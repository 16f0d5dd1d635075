import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { useWatch } from "react-hook-form";
import { isTextCheck, type CheckName } from "@/lib/core/evaluator/checks";
import { evaluatorConfig } from "@/lib/core/evaluator/schema";
import { useDebounced } from "../data/use-debounced";
import { useRequestQuery } from "../data/use-request";
import { useCan } from "../shell/viewer";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Field } from "../ui/field";
import { Textarea } from "../ui/inputs";
import { LabelledTextarea } from "../ui/labelled";

export function AssertionTrial<Values>({ toConfig }: { toConfig(values: Values): { check: CheckName } }) {
  const canTry = useCan("evaluation.manage");
  const [output, setOutput] = useState("");
  const [expected, setExpected] = useState("");
  const typed = { kind: "assertion", ...toConfig(useWatch({ name: "config" })) };

  const trial = useDebounced({ output, expected, config: typed }).value;
  const config = evaluatorConfig.safeParse(trial.config).data;
  const input = config && trial.output ? { ...trial, config } : null;
  const { data: grade, error } = useRequestQuery("tryAssertion", input, {
    placeholderData: keepPreviousData,
  });

  // Only text checks can be tried here. The others need a whole attempt, which the Test tab gives them.
  if (!canTry || !isTextCheck(typed.check)) return null;

  return (
    <Panel title="Try it" hint="Paste an output to see how it would be graded.">
      <LabelledTextarea label="Example output" value={output} onValue={setOutput} />
      <Field label="Example expected answer">
        {(control) => <Textarea {...control} className="min-h-8" value={expected} onValue={setExpected} />}
      </Field>

      {error && <Callout tone="warn">{error.message}</Callout>}
      {input && grade?.status === "graded" && (
        <Callout tone={grade.value ? "good" : "bad"}>
          <strong className="font-medium">{grade.value ? "Passes." : "Fails."}</strong> {grade.comment}
        </Callout>
      )}
      {input && grade && grade.status !== "graded" && (
        <Callout tone="warn">No score. {grade.comment}</Callout>
      )}
    </Panel>
  );
}
