import type { ConnectionKindDescription } from "./kind";

export const google = {
  label: "Google",
  baseUrl: "https://generativelanguage.googleapis.com/v1beta",
  urlHint: "The Gemini API. Change it only if you go through a gateway.",
  servesModels: true,
  servesEmbeddings: true,
  reasoningEfforts: ["minimal", "low", "medium", "high"],
  keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
} satisfies ConnectionKindDescription;
