import { useId } from "react";
import { useFormContext, useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { TextField } from "../ui/form-fields";
import { ConnectionField } from "./connection-field";

const MOST_SHOWN = 8;

/** A provider connection and one of its models, or any other name. */
export function ModelChoice({
  providers,
  at = "config.model",
}: {
  providers: ConnectionChoice[];
  at?: string;
}) {
  const connectionField = `${at}.connection`;
  const modelField = `${at}.model`;
  const listId = useId();
  const { setValue } = useFormContext();
  const [connectionId, model]: string[] = useWatch({ name: [connectionField, modelField] });
  const modelsOf = (wanted?: string) => providers.find(({ id }) => id === wanted)?.models ?? [];
  const models = modelsOf(connectionId);
  const choose = (name: string) => setValue(modelField, name, { shouldDirty: true, shouldValidate: true });

  /** A model of the last connection gives way to one of the next. A name that was typed stays. */
  function followConnection(id: string) {
    const [first] = modelsOf(id);
    if (first && (!model || (models.includes(model) && !modelsOf(id).includes(model)))) choose(first);
  }

  // A browser suggests only the models that match the field's text, so the others are shown too.
  const others = models.filter((name) => name !== model);
  return (
    <div className="grid gap-x-4 gap-y-2 max-sm:gap-y-4 sm:grid-cols-2">
      <ConnectionField name={connectionField} connections={providers} onChoose={followConnection} />
      <TextField name={modelField} label="Model" mono list={listId} />
      <datalist id={listId}>
        {models.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {others.length > 0 && (
        <p className="col-span-full flex flex-wrap items-center gap-x-3 text-xs text-muted [fieldset:disabled_&]:hidden">
          On this connection:
          {others.slice(0, MOST_SHOWN).map((name) => (
            <button
              key={name}
              type="button"
              className="min-h-6 text-left font-mono wrap-anywhere link"
              onClick={() => choose(name)}
            >
              {name}
            </button>
          ))}
          {others.length > MOST_SHOWN && `and ${others.length - MOST_SHOWN} more, found by typing`}
        </p>
      )}
    </div>
  );
}
