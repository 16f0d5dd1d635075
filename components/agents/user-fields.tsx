import { useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { DEFAULT_USER_TURNS, type UserConfig } from "@/lib/core/agent/simulated-user";
import { ModelChoice } from "../connections/model-choice";
import { defaultModel, modelSettingsOf, providersIn } from "../connections/model-fields";
import { Panel } from "../ui/card";
import { withoutBlanks } from "../ui/form";
import { CheckboxField, TextareaField, TextField } from "../ui/form-fields";

export interface UserValues {
  hasUser: boolean;
  user: Partial<UserConfig>;
}

export const userValues = (user: UserConfig | undefined, connections: ConnectionChoice[]): UserValues => ({
  hasUser: !!user,
  user: user ?? { model: defaultModel(connections), prompt: "" },
});

export function userInput({ hasUser, user }: Partial<UserValues>) {
  if (!hasUser || !user) return {};
  return {
    user: { ...modelSettingsOf(user), prompt: user.prompt, ...withoutBlanks({ maxTurns: user.maxTurns }) },
  };
}

export function UserFields({ connections }: { connections: ConnectionChoice[] }) {
  const hasUser: boolean = useWatch({ name: "config.hasUser" });

  return (
    <Panel title="Simulated user">
      <CheckboxField name="config.hasUser">A model plays the user, and talks to this agent</CheckboxField>
      {hasUser && (
        <>
          <ModelChoice at="config.user.model" providers={providersIn(connections)} />
          <TextareaField
            name="config.user.prompt"
            label="Persona and goal"
            placeholder="{{instruction}}"
            hint="It can name the case's fields. The agent gets each of the user's messages as {{turn}}."
          />
          <div className="grid gap-4 sm:grid-cols-3">
            <TextField
              name="config.user.maxTurns"
              label="Most turns"
              numeric
              placeholder={String(DEFAULT_USER_TURNS)}
            />
          </div>
        </>
      )}
    </Panel>
  );
}
