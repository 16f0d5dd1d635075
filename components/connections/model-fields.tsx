import { useId } from "react";
import { useFormState, useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import type { ModelSettings } from "@/lib/core/connection/model";
import { connectionKind } from "@/lib/core/connection/schema";
import { Disclosure } from "../ui/disclosure";
import { withoutBlanks, SelectField, TextField } from "../ui/form";
import { ConnectionField } from "./connection-field";

const PARAMETERS = ["temperature", "topP", "maxOutputTokens", "seed", "reasoningEffort"] as const;

const providersIn = (connections: ConnectionChoice[]) =>
  connections.filter(({ kind }) => connectionKind(kind).servesModels);

/** The newest provider connection and its first model. */
export function defaultModel(connections: ConnectionChoice[]): ModelSettings["model"] {
  const [provider] = providersIn(connections);
  return { connection: provider?.id ?? "", model: provider?.models[0] ?? "" };
}

export function modelSettingsOf(values: Partial<ModelSettings>) {
  return {
    model: values.model,
    ...withoutBlanks(Object.fromEntries(PARAMETERS.map((key) => [key, values[key]]))),
  };
}

interface Props {
  connections: ConnectionChoice[];
}

function useConnection(connections: ConnectionChoice[]) {
  const connectionId: string = useWatch({ name: "config.model.connection" });
  return connections.find(({ id }) => id === connectionId);
}

export function ModelChoice({ connections }: Props) {
  const listId = useId();
  const connection = useConnection(connections);

  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <ConnectionField name="config.model.connection" connections={providersIn(connections)} />
      <TextField name="config.model.model" label="Model" mono list={listId} />
      <datalist id={listId}>
        {connection?.models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </div>
  );
}

/** The fields that a model agent and a judge share, under `config`. */
export function ModelFields({ connections }: Props) {
  const connection = useConnection(connections);
  const efforts = (connection && connectionKind(connection.kind).reasoningEfforts) ?? [];

  const { defaultValues, errors } = useFormState();
  const isInUse = PARAMETERS.some(
    (key) => defaultValues?.config?.[key] !== undefined || (errors.config && key in errors.config),
  );

  return (
    <>
      <ModelChoice connections={connections} />
      <Disclosure title="Parameters" open={isInUse}>
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
          <TextField name="config.temperature" label="Temperature" numeric />
          <TextField name="config.topP" label="Top P" numeric />
          <TextField name="config.maxOutputTokens" label="Token limit" numeric />
          <TextField name="config.seed" label="Seed" numeric />
          <SelectField name="config.reasoningEffort" label="Reasoning effort" among={connection && efforts}>
            <option value="">Not set</option>
            {efforts.map((effort) => (
              <option key={effort}>{effort}</option>
            ))}
          </SelectField>
        </div>
        <p className="text-xs text-muted">A parameter that you leave empty is not sent.</p>
      </Disclosure>
    </>
  );
}
