import type { AgentConfig, AgentKind } from "@/lib/core/agent/schema";
import { http } from "./http";
import type { Choices, KindForm } from "./kind-form";
import { model } from "./model";
import { recorded } from "./recorded";

export const KIND_FORMS: Record<AgentKind, KindForm<AgentConfig, object> | null> = {
  model,
  http,
  recorded,
  local: null,
};

export type ConfigValues = { kind: AgentKind };

/** The form keeps the fields of every kind, so that switching kinds loses nothing that was typed. */
export function configValues(saved: AgentConfig | undefined, choices: Choices): ConfigValues {
  const blank = Object.values(KIND_FORMS).map((form) => form?.toValues?.({}, choices));
  const own = saved && KIND_FORMS[saved.kind]?.toValues?.(saved, choices);
  return Object.assign({ kind: "model" }, ...blank, saved, own);
}

export function configInput(values: ConfigValues) {
  return { kind: values.kind, ...KIND_FORMS[values.kind]?.toConfig(values) };
}
