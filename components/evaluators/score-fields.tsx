import { useWatch } from "react-hook-form";
import { hasPassMark, type Scale } from "@/lib/core/evaluator/scale";
import { Panel } from "../ui/card";
import { CheckboxField, SelectField, TextField } from "../ui/form-fields";
import { OptionsFields, optionsInput, type OptionValues } from "./options-fields";

/** A configuration as it is typed, with the options of its scale one to a line. */
export type WithScale<Config> = Partial<Omit<Config, "options">> & OptionValues;

export function scaleInput({ scale, passAt, ...options }: WithScale<{ scale: Scale; passAt: number }>) {
  return {
    scale,
    passAt: hasPassMark(scale) && passAt,
    options: scale === "choice" && optionsInput(options),
  };
}

/** The score definition that a judge or a validator writes. */
export function ScoreFields({ scales }: { scales: Partial<Record<Scale, string>> }) {
  const scale: Scale = useWatch({ name: "config.scale" });

  return (
    <Panel title="Score">
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField name="config.scale" label="It gives" labels={scales} />
        {hasPassMark(scale) && <PassMark />}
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
