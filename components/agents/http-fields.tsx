import type { ConnectionChoice } from "@/lib/actions/views";
import { ConnectionField } from "../connections/connection-field";
import { Panel } from "../ui/card";
import { TextareaField, TextField } from "../ui/form";

export function HttpFields({ connections }: { connections: ConnectionChoice[] }) {
  return (
    <Panel title="Request and reply" hint="Each case is one POST to your app.">
      <div className="grid gap-4 sm:grid-cols-2">
        <ConnectionField
          name="config.connection"
          connections={connections.filter(({ kind }) => kind === "http")}
          from="agent"
        />
        <TextField name="config.path" label="Path" optional mono placeholder="/answer" />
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
        <TextField
          name="config.output"
          label="Output field"
          optional
          mono
          placeholder="reply.text"
          hint="Left empty, the whole reply is the output."
        />
        <TextField
          name="config.context"
          label="Context field"
          optional
          mono
          placeholder="passages"
          hint="What the app retrieved. Judges see it."
        />
        <TextField
          name="config.version"
          label="App version"
          optional
          hint="Change it with each build, so that results stay apart."
        />
      </div>
    </Panel>
  );
}
