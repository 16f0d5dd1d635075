import { useFormContext, useWatch } from "react-hook-form";
import type { EvaluatorChoice } from "@/lib/actions/views";
import { CheckBadge } from "../evaluators/check-badge";
import { CreateLink } from "../shell/create-link";
import { SampleBadge } from "../ui/badge";
import { Panel } from "../ui/card";
import { FormError, SelectField, TextField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";
import type { MonitorValues } from "./monitor-values";

export function EvaluatorFields({ evaluators }: { evaluators: EvaluatorChoice[] }) {
  const { setValue, getValues, formState } = useFormContext<MonitorValues>();
  const chosen = useWatch<MonitorValues, "evaluatorIds">({ name: "evaluatorIds" });
  const offered = evaluators.filter(({ id, isPairwise }) => !isPairwise || chosen.includes(id));

  function toggle({ id, version }: EvaluatorChoice, isOn: boolean) {
    if (!getValues(`evaluatorVersions.${id}`)) setValue(`evaluatorVersions.${id}`, String(version));
    const ids = isOn ? [...chosen, id] : chosen.filter((other) => other !== id);
    setValue("evaluatorIds", ids, { shouldDirty: true, shouldValidate: formState.isSubmitted });
  }

  return (
    <Panel
      title="Evaluators"
      hint="A trace has no expected answer, so choose those that judge an output by itself."
      action={offered.length === 0 && <CreateLink section="evaluators" />}
    >
      <ul className="divide-y rounded-md border empty:hidden">
        {offered.map((evaluator) => (
          <li key={evaluator.id}>
            <Checkbox
              className="gap-3 px-3 py-2 hover:bg-raised"
              checked={chosen.includes(evaluator.id)}
              onValue={(isOn) => toggle(evaluator, isOn)}
            >
              <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 wrap-anywhere">
                <span className="font-medium">{evaluator.name}</span>
                <span className="order-last line-clamp-1 basis-full text-xs text-muted">
                  {evaluator.description}
                </span>
                <CheckBadge judgeCheck={evaluator.judgeCheck} />
                <SampleBadge sample={evaluator.sample} />
              </span>
            </Checkbox>
            {chosen.includes(evaluator.id) && <ScoreSettings evaluator={evaluator} />}
          </li>
        ))}
      </ul>
      <FormError name="evaluatorIds" />
    </Panel>
  );
}

function ScoreSettings({
  evaluator: { id, name, version: latest, versions },
}: {
  evaluator: EvaluatorChoice;
}) {
  const items = versions.map(({ number }) => ({
    id: number,
    name: `Version ${number}${number === latest ? " (latest)" : ""}`,
  }));
  return (
    <div
      role="group"
      aria-label={`Settings of ${name}`}
      className="grid grid-cols-1 gap-4 pr-3 pb-3 pl-10 sm:grid-cols-2"
    >
      <TextField
        numeric
        optional
        name={`floors.${id}`}
        unit="%"
        label="Floor, in %"
        hint="It alerts when the pass rate is clearly below this."
      />
      {latest > 1 && (
        <SelectField
          name={`evaluatorVersions.${id}`}
          label="Version"
          hint="Each version has a series of its own."
          items={items}
        />
      )}
    </div>
  );
}
