import type { ConnectionKindDescription } from "./kind";

export const anthropic = {
  label: "Anthropic",
  baseUrl: "https://api.anthropic.com/v1",
  urlHint: "Change it only if you go through a gateway.",
  servesModels: true,
  reasoningEfforts: ["low", "medium", "high", "xhigh", "max"],
  keyVariables: ["ANTHROPIC_API_KEY"],
} satisfies ConnectionKindDescription;
