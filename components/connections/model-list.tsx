import { useFieldArray } from "react-hook-form";
import type { ConnectionKindDescription } from "@/lib/core/connection/kinds/kind";
import { Panel } from "../ui/card";
import { FormError, TextField } from "../ui/form";
import { AddButton, RemoveButton } from "../ui/form-rows";

const PRICES = "Prices are in USD per million tokens; without them, costs show as unknown.";

export function ModelList({ kind }: { kind: ConnectionKindDescription }) {
  const { fields, append, remove } = useFieldArray({ name: "models" });
  const use = kind.servesModels
    ? "Test makes one small call to the first."
    : "Only for an app that reports its token counts.";

  return (
    <Panel title="Models" hint={`${use} ${PRICES}`}>
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_1fr_auto] gap-3 sm:grid-cols-[2fr_1fr_1fr_1fr_auto]">
          <TextField
            name={`models.${index}.name`}
            label={kind.modelLabel ?? "Model"}
            mono
            className="max-sm:col-span-full"
          />
          <TextField name={`models.${index}.inputPrice`} label="Input price" numeric unit="$" />
          <TextField name={`models.${index}.outputPrice`} label="Output price" numeric unit="$" />
          <TextField
            name={`models.${index}.cachedPrice`}
            label="Cached price"
            numeric
            placeholder="As input"
          />
          <RemoveButton label={`model ${index + 1}`} onClick={() => remove(index)} />
        </div>
      ))}
      <FormError name="models" />
      <AddButton onClick={() => append({ name: "" })}>Add a model</AddButton>
    </Panel>
  );
}
