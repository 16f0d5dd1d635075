import { useFormContext, useWatch } from "react-hook-form";
import type { AgentConfigOf } from "@/lib/core/agent/schema";
import { defaultModel, jsonText, ModelFields, modelSettingsOf } from "../../connections/model-fields";
import { MoreFields } from "../../connections/more-fields";
import { Panel } from "../../ui/card";
import { withoutBlanks } from "../../ui/form";
import { TextareaField } from "../../ui/form-fields";
import { ToolFields } from "../tool-fields";
import { toolInput, toolValues, type ToolValues } from "../tool-values";
import { UserFields, userInput, userValues, type UserValues } from "../user-fields";
import type { Choices, KindForm } from "./kind-form";

type Config = AgentConfigOf<"model">;

/** The template placeholder for an input field. */
function placeholderFor(field: string): string {
  // A conversation is sent one turn at a time.
  if (field === "turns") return "{{turn}}";
  return /^[\p{L}_][\p{L}\d_-]*$/u.test(field) ? `{{${field}}}` : `{{[${JSON.stringify(field)}]}}`;
}

function OutputSchemaField() {
  const schema: string | undefined = useWatch({ name: "config.outputSchema" });
  return (
    <MoreFields title="Structured output" names={["config.outputSchema"]} isInUse={!!schema}>
      <TextareaField
        name="config.outputSchema"
        label="Output schema"
        optional
        mono
        spellCheck={false}
        placeholder='{"type": "object", "properties": {"answer": {"type": "string"}}}'
        hint="A JSON Schema. The output is then JSON, and an answer that does not fit fails its attempt."
      />
    </MoreFields>
  );
}

function PromptFields({ connections, fields }: Choices) {
  const { setValue, setFocus } = useFormContext();

  function insert(button: HTMLButtonElement, text: string) {
    const prompt = button.form?.elements.namedItem("config.prompt");
    if (!(prompt instanceof HTMLTextAreaElement)) return;

    prompt.setRangeText(text, prompt.selectionStart, prompt.selectionEnd, "end");
    setValue("config.prompt", prompt.value);
    setFocus("config.prompt");
  }

  const hint = (
    <span className="flex flex-wrap items-center gap-1.5">
      {fields.length > 0
        ? "Insert a field of the case:"
        : "Insert a field of the case by its name, as in {{question}}."}
      {fields.map(placeholderFor).map((text) => (
        <button
          key={text}
          type="button"
          className="min-h-6 rounded bg-raised px-1.5 font-mono hover:text-ink"
          onClick={(event) => insert(event.currentTarget, text)}
        >
          {text}
        </button>
      ))}
    </span>
  );

  return (
    <Panel title="Model and prompt">
      <ModelFields connections={connections} />
      <TextareaField name="config.system" label="System prompt" optional />
      <TextareaField name="config.prompt" label="Prompt" hint={hint} />
      <OutputSchemaField />
    </Panel>
  );
}

export const model: KindForm<
  Config,
  Partial<Omit<Config, "tools" | "user">> & UserValues & { tools: ToolValues[] }
> = {
  hint: "A prompt, sent to a provider",
  Fields: (choices) => (
    <>
      <PromptFields {...choices} />
      <ToolFields connections={choices.connections} />
      <UserFields connections={choices.connections} />
    </>
  ),
  toValues: ({ model, prompt, tools = [], extraBody, outputSchema, user }, { connections, fields }) => ({
    ...userValues(user, connections),
    model: model ?? defaultModel(connections),
    prompt: prompt ?? fields.map(placeholderFor).join("\n\n"),
    tools: tools.map(toolValues),
    extraBody: jsonText(extraBody),
    outputSchema: jsonText(outputSchema),
  }),
  toConfig({ system, prompt, tools, maxTurns, ...values }) {
    const toolSettings = tools.length > 0 && { tools: tools.map(toolInput), maxTurns };
    const outputSchema = jsonText(values.outputSchema).trim();
    return {
      ...modelSettingsOf(values),
      ...withoutBlanks({ system, prompt, outputSchema, ...toolSettings }),
      ...userInput(values),
    };
  },
};
