/** The parts of an outcome that not every agent gives, as a message names them. */
export const OPTIONAL_PARTS = {
  context: "retrieved context",
  toolCalls: "tool calls",
  toolResults: "tool results",
  standInCalls: "stand-ins' calls",
  workspace: "workspace",
  latency: "latency",
  tokens: "token counts",
  cost: "cost",
} as const;

export type OptionalPart = keyof typeof OPTIONAL_PARTS;

/** A part is given where its value is truthy. */
export type GivenParts = Partial<Record<OptionalPart, unknown>>;
