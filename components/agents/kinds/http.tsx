import { useFormState, useWatch } from "react-hook-form";
import { http as kind } from "@/lib/core/agent/kinds/http";
import type { AgentConfigOf } from "@/lib/core/agent/schema";
import { asText } from "@/lib/core/values/json";
import { AppFields, defaultApp } from "../../connections/connection-field";
import { Panel } from "../../ui/card";
import { Disclosure } from "../../ui/disclosure";
import { withoutBlanks } from "../../ui/form";
import { CheckboxField, SelectField, TextareaField, TextField } from "../../ui/form-fields";
import { Options } from "../../ui/inputs";
import { UserFields, userInput, userValues, type UserValues } from "../user-fields";
import type { Choices, KindForm } from "./kind-form";

type Values = Partial<Omit<AgentConfigOf<"http">, "body" | "user">> &
  UserValues & { body: string; hasNoEnd: boolean };

const FORMATS = { "": "As its content type says", sse: "Server-sent events", ndjson: "NDJSON" };

function Fields({ connections }: Choices) {
  const config: Values = useWatch({ name: "config" });
  const models = connections.find(({ id }) => id === config.connection)?.models ?? [];
  const saved = useFormState<{ config: Values }>().defaultValues?.config;
  const path = (name: string, label: string, placeholder: string, hint?: string) => (
    <TextField name={`config.${name}`} optional mono {...{ label, placeholder, hint }} />
  );

  return (
    <Panel title="Request and reply" hint="Each case is one POST to your app.">
      <div className="grid gap-4 sm:grid-cols-2">
        <AppFields at="config" connections={connections} />
      </div>
      <TextareaField
        name="config.body"
        label="Body"
        optional
        mono
        placeholder={'{"message": "{{question}}"}'}
        hint="JSON whose strings can name the case's fields. Left empty, the case's input is sent as it is."
      />
      <div className="grid gap-4 sm:grid-cols-2">
        {path("output", "Output field", "reply.text", "Left empty, the whole reply is the output.")}
        {path("context", "Context field", "passages", "What the app retrieved. Judges see it.")}
        <TextField
          name="config.version"
          label="App version"
          optional
          hint="Change it with each build, so that results stay apart. A publish gate needs it."
        />
      </div>

      <Disclosure title="Streaming" open={!!(saved?.stream || saved?.streamEnd || saved?.hasNoEnd)}>
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField
            name="config.stream"
            label="Reply format"
            hint="A stream's fields are read from each event, and its text is joined."
          >
            <Options labels={FORMATS} />
          </SelectField>
          {!config.hasNoEnd &&
            path(
              "streamEnd",
              "End marker",
              "[DONE] or done",
              "The last event's data, name or field. A stream without it fails.",
            )}
        </div>
        <CheckboxField name="config.hasNoEnd">
          The app sends no end marker, and just closes the stream
        </CheckboxField>
      </Disclosure>

      <Disclosure
        title="Tool calls, session and usage"
        open={
          !!(saved?.toolCalls || saved?.session || saved?.usage?.input || saved?.spans || saved?.stateless)
        }
      >
        <div className="grid gap-4 sm:grid-cols-2">
          {path("toolCalls", "Tool calls field", "tool_calls", "A list of names, arguments and results.")}
          {path("session", "Session id field", "session_id", "Sent with the next turn as {{sessionId}}.")}
          {path("usage.input", "Input tokens field", "usage.input_tokens")}
          {path("usage.output", "Output tokens field", "usage.output_tokens")}
          <SelectField
            name="config.priceAs"
            label="Priced as"
            among={models}
            hint="One of the connection's models."
          >
            <option value="">Unknown</option>
            {models.map((model) => (
              <option key={model}>{model}</option>
            ))}
          </SelectField>
        </div>
        <CheckboxField name="config.spans">
          The app sends its OpenTelemetry spans here. Add them to each attempt&apos;s trace
        </CheckboxField>
        <CheckboxField name="config.stateless">
          The app keeps nothing between turns, so a failed conversation can go on from its last good turn
        </CheckboxField>
      </Disclosure>
    </Panel>
  );
}

export const http: KindForm<AgentConfigOf<"http">, Values> = {
  hint: "Your own running app",
  Fields: (choices) => (
    <>
      <Fields {...choices} />
      <UserFields connections={choices.connections} />
    </>
  ),
  toValues: ({ connection, body, streamEnd, user }, { connections }) => ({
    ...userValues(user, connections),
    connection: connection ?? defaultApp(connections),
    body: asText(body ?? "", 2),
    streamEnd: streamEnd || "",
    hasNoEnd: streamEnd === false,
  }),
  toConfig({ usage, hasNoEnd, hasUser, user, ...values }) {
    const own = Object.entries(values).filter(([name]) => name in kind.schema.shape);
    return {
      ...withoutBlanks({ ...Object.fromEntries(own), usage: (usage?.input || usage?.output) && usage }),
      ...(hasNoEnd && { streamEnd: false }),
      ...userInput({ hasUser, user }),
    };
  },
};
