"use client";

import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import { removeGateAction, setGateAction } from "@/lib/actions/agents";
import type { DatasetChoice, GateSeries, ReleaseView } from "@/lib/actions/views";
import { gateInput } from "@/lib/core/api/release";
import { booleanDefinition, isRate } from "@/lib/core/scores";
import { useAction, useActionButton } from "../data/use-action";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import {
  CheckboxField,
  Form,
  FormError,
  SelectField,
  SubmitButton,
  TextField,
  useSchemaForm,
} from "../ui/form";
import { Options } from "../ui/inputs";

interface Props {
  agentId: string;
  gate: ReleaseView["gate"];
  datasets: DatasetChoice[];
  choices: GateSeries[];
}

const asPercent = (share: number) => Number((share * 100).toPrecision(12));

export function GateForm({ agentId, gate, datasets, choices }: Props) {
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
      minCoverage: asPercent(gate?.minCoverage ?? 0.98),
      floor:
        gate && gate.floor !== null ? (isShare(gate.key) ? asPercent(gate.floor) : gate.floor) : undefined,
      notWorse: gate?.notWorse ?? true,
    },
    ({ series, minCoverage, floor, ...values }) => ({
      ...values,
      agentId,
      series: choiceOf(series)?.series,
      minCoverage: minCoverage / 100,
      floor: floor !== undefined && isShare(series) ? floor / 100 : floor,
    }),
  );
  const key = useWatch({ control: form.control, name: "series" });
  const isCeiling = !isShare(key) && choiceOf(key)?.definition.direction === "lower";

  if (!gate && !canEdit)
    return <Panel title="Publish gate">This agent has none. An admin can set what a release needs.</Panel>;

  return (
    <Form form={form} disabled={!canEdit} onSubmit={(input) => save(input).then(() => toast("Gate saved"))}>
      <Panel
        title="Publish gate"
        hint={`What a snapshot of this agent needs before it is published.${gate ? "" : " None is set yet."}`}
      >
        <SelectField name="datasetId" label="Dataset">
          {gate && !datasets.some(({ id }) => id === gate.datasetId) && (
            <option value={gate.datasetId}>{gate.datasetName}</option>
          )}
          <Options labels={Object.fromEntries(datasets.map(({ id, name }) => [id, name]))} />
        </SelectField>
        <SelectField name="series" label="Score">
          <Options labels={Object.fromEntries(choices.map(({ key, label }) => [key, label]))} />
        </SelectField>
        <div className="grid grid-cols-2 gap-3">
          <TextField name="minCoverage" label="Cases scored, %" numeric />
          <TextField
            name="floor"
            label={isShare(key) ? "Least pass rate, %" : isCeiling ? "Highest mean" : "Least mean"}
            placeholder="Any"
            numeric
          />
        </div>
        <CheckboxField name="notWorse">Not worse than the live deployment</CheckboxField>
        <FormError />
        {canEdit && (
          <div className="flex gap-2">
            <SubmitButton variant="secondary">{gate ? "Save the gate" : "Set the gate"}</SubmitButton>
            {gate && (
              <Button variant="ghost" busy={remove.isPending} onClick={() => remove.mutate({ agentId })}>
                Remove it
              </Button>
            )}
          </div>
        )}
      </Panel>
    </Form>
  );
}
