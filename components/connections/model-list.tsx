import { Plus, X } from "lucide-react";
import { useFieldArray } from "react-hook-form";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { TextField } from "../ui/form";

export function ModelList({ isAzure }: { isAzure: boolean }) {
  const { fields, append, remove } = useFieldArray({ name: "models" });

  return (
    <Panel
      title="Models"
      hint="Test makes one small call to the first. Prices are in USD per million tokens; without them, costs show as unknown."
    >
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_auto] gap-3 sm:grid-cols-[2fr_1fr_1fr_auto]">
          <TextField
            name={`models.${index}.name`}
            label={isAzure ? "Deployment" : "Model"}
            mono
            className="max-sm:col-span-full"
          />
          <TextField name={`models.${index}.inputPrice`} label="Input price" numeric />
          <TextField name={`models.${index}.outputPrice`} label="Output price" numeric />
          <Button
            variant="ghost"
            className="mt-6.5"
            aria-label={`Remove model ${index + 1}`}
            icon={<X />}
            onClick={() => remove(index)}
          />
        </div>
      ))}
      <Button className="justify-self-start" icon={<Plus />} onClick={() => append({ name: "" })}>
        Add a model
      </Button>
    </Panel>
  );
}
