import { useFormContext } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { ModelFields } from "../connections/model-fields";
import { Panel } from "../ui/card";
import { TextareaField } from "../ui/form";
import { placeholderFor } from "./agent-values";

export function PromptFields({ connections, fields }: { connections: ConnectionChoice[]; fields: string[] }) {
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
    </Panel>
  );
}
