import { useFieldArray, useFormContext, useWatch } from "react-hook-form";
import { toast } from "sonner";
import type { ConnectionChoice } from "@/lib/actions/views";
import { DEFAULT_MAX_TURNS, type ToolConfig } from "@/lib/core/agent/tool";
import { asText, tryParseJson } from "@/lib/core/values/json";
import { AppFields } from "../connections/connection-field";
import { Panel } from "../ui/card";
import { CheckboxField, FormError, SelectField, TextareaField, TextField } from "../ui/form-fields";
import { AddButton, RemoveButton } from "../ui/form-rows";
import { Options } from "../ui/inputs";
import { ARGUMENT_TYPES, schemaOf, toolValues, type ToolValues } from "./tool-values";

export function ToolFields({ connections }: { connections: ConnectionChoice[] }) {
  const { fields, append, remove } = useFieldArray({ name: "config.tools" });

  return (
    <Panel
      title="Tools"
      hint="What the model may call before it answers. Each launch says which of them really run."
    >
      {fields.map(({ id }, index) => (
        <Tool key={id} index={index} connections={connections} onRemove={() => remove(index)} />
      ))}
      <FormError name="config.tools" />
      <AddButton onClick={() => append(toolValues())}>Add a tool</AddButton>
      {fields.length > 0 && (
        <TextField
          name="config.maxTurns"
          label="Turn limit"
          numeric
          placeholder={String(DEFAULT_MAX_TURNS)}
          className="sm:w-1/2"
          hint="The most calls to the model for one answer."
        />
      )}
    </Panel>
  );
}

interface ToolProps {
  index: number;
  connections: ConnectionChoice[];
  onRemove(): void;
}

function Tool({ index, connections, onRemove }: ToolProps) {
  const at = `config.tools.${index}`;
  const { setValue } = useFormContext();
  const {
    source,
    isSchema,
    parameters = "",
    arguments: rows = [],
  }: Partial<ToolValues> = useWatch({ name: at }) ?? {};

  function toggleSchema() {
    if (isSchema) {
      const typed = toolValues({
        parameters: (tryParseJson(parameters.trim() || "{}") ?? parameters) as ToolConfig["parameters"],
      });
      if (parameters.trim() && typed.isSchema)
        return toast("A list cannot hold this schema. Empty it to start again from a list.");
      setValue(`${at}.arguments`, typed.arguments);
    } else setValue(`${at}.parameters`, asText(schemaOf(rows), 2));
    setValue(`${at}.isSchema`, !isSchema);
  }

  return (
    <div
      role="group"
      aria-label={`Tool ${index + 1}`}
      className="grid grid-cols-1 gap-3 rounded-md border p-3"
    >
      <div className="grid grid-cols-[1fr_auto] gap-3 sm:grid-cols-[1fr_2fr_auto]">
        <TextField name={`${at}.name`} label="Tool name" mono className="max-sm:col-span-full" />
        <TextField name={`${at}.description`} label="What it does" />
        <RemoveButton label={`tool ${index + 1}`} onClick={onRemove} />
      </div>
      <CheckboxField name={`${at}.readOnly`}>Read-only: calling it changes nothing</CheckboxField>

      {isSchema ? (
        <TextareaField name={`${at}.parameters`} label="JSON Schema of its arguments" mono />
      ) : (
        <Arguments at={`${at}.arguments`} />
      )}
      <button type="button" className="min-h-6 justify-self-start text-xs link" onClick={toggleSchema}>
        {isSchema ? "Use a list of arguments instead" : "Write a JSON Schema instead"}
      </button>

      <div className="grid gap-3 sm:grid-cols-3">
        <SelectField name={`${at}.source`} label="Answered by">
          <Options labels={{ reply: "A fixed reply", connection: "An HTTP app" }} />
        </SelectField>
        {source === "connection" ? (
          <AppFields at={at} connections={connections} />
        ) : (
          <TextareaField
            name={`${at}.reply`}
            label="Reply"
            mono
            className="sm:col-span-2"
            hint="It can name the case's fields, and the call's as in {{arguments.city}}."
          />
        )}
      </div>
    </div>
  );
}

function Arguments({ at }: { at: string }) {
  const { fields, append, remove } = useFieldArray({ name: at });

  return (
    <>
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_auto] gap-3 sm:grid-cols-[3fr_3fr_4fr_auto_auto]">
          <TextField name={`${at}.${index}.name`} label="Argument" mono />
          <SelectField name={`${at}.${index}.type`} label="Type" className="max-sm:col-span-2">
            <Options labels={ARGUMENT_TYPES} />
          </SelectField>
          <TextField name={`${at}.${index}.description`} label="Meaning" />
          <div className="mt-7.5">
            <CheckboxField name={`${at}.${index}.required`}>Required</CheckboxField>
          </div>
          <RemoveButton label={`argument ${index + 1}`} onClick={() => remove(index)} />
        </div>
      ))}
      <AddButton onClick={() => append({ name: "", type: "string", description: "", required: true })}>
        Add an argument
      </AddButton>
    </>
  );
}
