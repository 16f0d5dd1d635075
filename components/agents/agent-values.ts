import type { ConnectionChoice, DatasetChoice } from "@/lib/actions/views";
import { asText } from "@/lib/core/json";
import type { AgentConfig, AgentConfigOf, AgentKind } from "@/lib/core/schemas/agent";
import { defaultModel, modelSettingsOf } from "../connections/model-fields";
import { filledIn } from "../ui/form";

type Fields<Kind extends AgentKind> = Partial<Omit<AgentConfigOf<Kind>, "kind" | "body">>;

/** The form keeps the fields of every kind, so that switching kinds loses nothing that was typed. */
export interface AgentValues {
  name: string;
  config: { kind: AgentKind; body?: string } & Fields<"model"> & Fields<"http"> & Fields<"recorded">;
}

/** How a template names an input field. */
export function placeholderFor(field: string): string {
  // A conversation is sent one turn at a time.
  if (field === "turns") return "{{turn}}";
  return /^[\p{L}_][\p{L}\d_-]*$/u.test(field) ? `{{${field}}}` : `{{[${JSON.stringify(field)}]}}`;
}

export function agentValues(
  saved: { name: string; config: AgentConfig } | undefined,
  connections: ConnectionChoice[],
  dataset?: DatasetChoice,
): AgentValues {
  const blank = {
    kind: "model" as const,
    model: defaultModel(connections),
    prompt: dataset?.fields.map(placeholderFor).join("\n\n") ?? "",
    connection: connections.find(({ kind }) => kind === "http")?.id ?? "",
  };
  const body =
    saved?.config.kind === "http" && saved.config.body !== undefined ? asText(saved.config.body, 2) : "";
  return { name: saved?.name ?? "", config: { ...blank, ...saved?.config, body } };
}

export function configInput(config: AgentValues["config"]) {
  const { kind, system, prompt, connection, path, body, output, context, version, file, scores } = config;
  switch (kind) {
    case "model":
      return { kind, ...modelSettingsOf(config), ...filledIn({ system, prompt }) };
    case "http":
      return { kind, ...filledIn({ connection, path, body, output, context, version }) };
    case "recorded":
      return { kind, ...filledIn({ file, scores: scores && Object.keys(scores).length > 0 && scores }) };
  }
}
