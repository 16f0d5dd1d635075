import type { ConnectionChoice, DatasetChoice, UploadView } from "@/lib/actions/views";
import type { AgentConfig, AgentConfigOf, AgentKind } from "@/lib/core/agent/schema";
import { asText } from "@/lib/core/values/json";
import { defaultApp } from "../connections/connection-field";
import { defaultModel, modelSettingsOf } from "../connections/model-fields";
import { withoutBlanks } from "../ui/form";
import { toolInput, toolValues, type ToolValues } from "./tool-values";

type Fields<Kind extends AgentKind> = Partial<
  Omit<AgentConfigOf<Kind>, "kind" | "body" | "tools" | "streamEnd">
>;

/** The form keeps the fields of every kind, so that switching kinds loses nothing that was typed. */
export interface AgentValues {
  name: string;
  /** What the file in `config` holds. */
  upload: UploadView | null;
  config: {
    kind: AgentKind;
    body?: string;
    tools: ToolValues[];
    streamEnd: string;
    hasNoEnd: boolean;
  } & Fields<"model"> &
    Fields<"http"> &
    Fields<"recorded">;
}

/** How a template names an input field. */
export function placeholderFor(field: string): string {
  // A conversation is sent one turn at a time.
  if (field === "turns") return "{{turn}}";
  return /^[\p{L}_][\p{L}\d_-]*$/u.test(field) ? `{{${field}}}` : `{{[${JSON.stringify(field)}]}}`;
}

export function agentValues(
  saved: { name: string; config: AgentConfig; upload: UploadView | null } | undefined,
  connections: ConnectionChoice[],
  dataset?: DatasetChoice,
): AgentValues {
  const blank = {
    kind: "model" as const,
    model: defaultModel(connections),
    prompt: dataset?.fields.map(placeholderFor).join("\n\n") ?? "",
    connection: defaultApp(connections),
  };
  const config = saved?.config;
  const http = config?.kind === "http" ? config : undefined;

  return {
    name: saved?.name ?? "",
    upload: saved?.upload ?? null,
    config: {
      ...blank,
      ...config,
      body: asText(http?.body ?? "", 2),
      streamEnd: http?.streamEnd || "",
      hasNoEnd: http?.streamEnd === false,
      tools: (config?.kind === "model" && config.tools?.map(toolValues)) || [],
    },
  };
}

function httpInput(config: AgentValues["config"]) {
  const {
    connection,
    path,
    body,
    output,
    context,
    toolCalls,
    session,
    usage,
    priceAs,
    stream,
    streamEnd,
    version,
  } = config;
  const given = {
    connection,
    path,
    body,
    output,
    context,
    toolCalls,
    session,
    priceAs,
    stream,
    streamEnd,
    version,
  };
  return {
    ...withoutBlanks({ ...given, usage: (usage?.input || usage?.output) && usage }),
    ...(config.hasNoEnd && { streamEnd: false }),
  };
}

export function configInput(config: AgentValues["config"]) {
  const { kind, system, prompt, tools, maxTurns, file, scores } = config;
  switch (kind) {
    case "model": {
      const toolSettings = tools.length > 0 && { tools: tools.map(toolInput), maxTurns };
      return { kind, ...modelSettingsOf(config), ...withoutBlanks({ system, prompt, ...toolSettings }) };
    }
    case "http":
      return { kind, ...httpInput(config) };
    case "recorded":
      return { kind, ...withoutBlanks({ file, scores: scores && Object.keys(scores).length > 0 && scores }) };
  }
}
