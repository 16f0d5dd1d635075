"use client";

import { useController, useWatch } from "react-hook-form";
import { toast } from "sonner";
import { removeGateAction, setGateAction } from "@/lib/actions/agents";
import type { DatasetChoice, GateSeries, ReleaseView } from "@/lib/actions/views";
import { gateInput } from "@/lib/core/gate/release-api";
import { booleanDefinition, isRate } from "@/lib/core/score/scores";
import { toPercent, toShare } from "@/lib/core/values/percent";
import { quote } from "@/lib/core/values/text";
import { useAction, useActionButton } from "../data/use-action";
import { ArchivedNotice } from "../shell/archived-notice";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { CheckboxField, FormError, SelectField, TextField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";
import { toggled } from "../ui/toggled";

interface Props {
  agentId: string;
  gate: ReleaseView["gate"];
  version: string;
  otherScores: string[];
  datasets: DatasetChoice[];
  choices: GateSeries[];
}

const asShare = (percent: unknown) => (typeof percent === "number" ? toShare(percent) : percent);

function OtherScores({ names }: { names: string[] }) {
  const { field } = useController<{ ignore: string[] }, "ignore">({ name: "ignore" });
  if (names.length === 0) return null;

  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-1">
      <legend className="mb-1 font-medium">Other scores</legend>
      {names.map((name) => (
        <Checkbox
          key={name}
          className="wrap-anywhere"
          checked={field.value.includes(name)}
          onChange={() => field.onChange(toggled(field.value, name))}
        >
          Ignore {quote(name)}
        </Checkbox>
      ))}
      <p className="text-xs text-muted">
        Unless it is ignored, each must not be worse than live or, with nothing to compare with, pass every
        time.
      </p>
    </fieldset>
  );
}

export function GateForm({ agentId, gate, version, otherScores, datasets, choices }: Props) {
  const save = useAction(setGateAction);
  const remove = useActionButton(removeGateAction, () => toast("Gate removed"));
  const canEdit = useCan("gate.manage");
  const choiceOf = (key: string) => choices.find((choice) => choice.key === key);
  const isShare = (key: string) => isRate(choiceOf(key)?.definition ?? booleanDefinition(""));

  const form = useSchemaForm(
    gateInput,
    {
      datasetId: gate?.datasetId ?? datasets[0]?.id ?? "",
      series: gate?.key ?? choices[0]?.key ?? "",
      minCoverage: toPercent(gate?.minCoverage ?? 0.98),
      floor:
        gate && gate.floor !== null ? (isShare(gate.key) ? toPercent(gate.floor) : gate.floor) : undefined,
      notWorse: gate?.notWorse ?? true,
      ignore: gate?.ignore ?? [],
    },
    ({ series, minCoverage, floor, ...values }) => ({
      ...values,
      agentId,
      series: choiceOf(series)?.series,
      minCoverage: asShare(minCoverage),
      floor: isShare(series) ? asShare(floor) : floor,
    }),
  );
  const key = useWatch({ control: form.control, name: "series" });
  const isCeiling = !isShare(key) && choiceOf(key)?.definition.direction === "lower";

  if (!gate && !canEdit)
    return <Panel title="Publish gate">This agent has none. An admin can set what a release needs.</Panel>;

  return (
    <Form
      form={form}
      draft={{ name: `gate ${agentId}`, version }}
      disabled={!canEdit}
      onSubmit={(input) => save(input).then(() => toast("Gate saved"))}
    >
      <Panel
        title="Publish gate"
        hint={`What a snapshot of this agent needs before it is published.${gate ? "" : " None is set yet."}`}
      >
        <SelectField name="datasetId" label="Dataset" items={datasets}>
          {gate && !datasets.some(({ id }) => id === gate.datasetId) && (
            <option value={gate.datasetId}>{gate.datasetName}</option>
          )}
        </SelectField>
        <ArchivedNotice ids={[gate?.datasetId, gate?.series.evaluatorId]} />
        <SelectField
          name="series"
          label="Score"
          labels={Object.fromEntries(choices.map(({ key, label }) => [key, label]))}
        />
        <div className="grid grid-cols-2 gap-3">
          <TextField name="minCoverage" label="Cases scored, %" numeric unit="%" />
          <TextField
            name="floor"
            label={isShare(key) ? "Least pass rate, %" : isCeiling ? "Highest mean" : "Least mean"}
            placeholder="Any"
            numeric
            unit={isShare(key) ? "%" : undefined}
          />
        </div>
        <CheckboxField name="notWorse">Not worse than the live deployment</CheckboxField>
        <OtherScores names={otherScores} />
        <FormError />
        {canEdit && (
          <div className="flex gap-2">
            <SubmitButton variant="secondary">{gate ? "Save the gate" : "Set the gate"}</SubmitButton>
            {gate && (
              <Button
                variant="ghost"
                busy={remove.isPending}
                onClick={() => remove.mutate({ agentId, basedOn: version })}
              >
                Remove it
              </Button>
            )}
          </div>
        )}
      </Panel>
    </Form>
  );
}
