import { useEffect, type ReactNode } from "react";
import { useFormContext, useFormState, useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { MODEL_APIS, type ModelSettings } from "@/lib/core/connection/model";
import { connectionKind } from "@/lib/core/connection/schema";
import { asText } from "@/lib/core/values/json";
import { withoutBlanks } from "../ui/form";
import { SelectField, TextareaField, TextField } from "../ui/form-fields";
import { ModelChoice } from "./model-choice";
import { MoreFields } from "./more-fields";

const PARAMETERS = [
  "temperature",
  "topP",
  "maxOutputTokens",
  "seed",
  "reasoningEffort",
  "api",
  "extraBody",
] as const;

export const providersIn = (connections: ConnectionChoice[]) =>
  connections.filter(({ kind }) => connectionKind(kind).servesModels);

/** The newest provider connection and its first model. */
export function defaultModel(connections: ConnectionChoice[]): ModelSettings["model"] {
  const [provider] = providersIn(connections);
  return { connection: provider?.id ?? "", model: provider?.models[0] ?? "" };
}

/** A JSON setting as the text of its field. */
export const jsonText = (setting: ModelSettings["extraBody"]) => asText(setting ?? "", 2);

export function modelSettingsOf(given: Partial<ModelSettings>) {
  const values = { ...given, extraBody: jsonText(given.extraBody).trim() };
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

/** An API that was chosen for one connection may not be on another, so choosing a connection clears it. */
function useApiReset() {
  const { watch, setValue } = useFormContext();
  useEffect(() => {
    const { unsubscribe } = watch((_, { name, type }) => {
      if (name === "config.model.connection" && type === "change") setValue("config.api", "");
    });
    return unsubscribe;
  }, [watch, setValue]);
}

/** The fields that a model agent and a judge share, under `config`. `children` are further parameters. */
export function ModelFields({ connections, children }: Props & { children?: ReactNode }) {
  const connection = useConnection(connections);
  const { reasoningEfforts: efforts = [], servesResponses } = connection
    ? connectionKind(connection.kind)
    : {};
  useApiReset();

  const { defaultValues } = useFormState();
  const isInUse = PARAMETERS.some((key) => (defaultValues?.config?.[key] ?? "") !== "");

  return (
    <>
      <ModelChoice providers={providersIn(connections)} />
      <MoreFields title="Parameters" names={PARAMETERS.map((key) => `config.${key}`)} isInUse={isInUse}>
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
          {servesResponses && (
            <SelectField name="config.api" label="API" blank="Automatic" labels={MODEL_APIS} />
          )}
        </div>
        <p className="text-xs text-muted">A parameter that you leave empty is not sent.</p>
        <TextareaField
          name="config.extraBody"
          label="Provider's own options"
          optional
          mono
          spellCheck={false}
          placeholder='{"frequency_penalty": 0.5}'
          hint="JSON, as in the provider's API. It is merged into each request."
        />
        {children}
      </MoreFields>
    </>
  );
}
