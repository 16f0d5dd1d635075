import { z } from "zod";
import { own } from "../values/json";
import { id, name } from "../values/schemas";
import { command } from "./kinds/command";
import { http } from "./kinds/http";
import type { AgentKindDescription, AgentTraits } from "./kinds/kind";
import { local } from "./kinds/local";
import { model } from "./kinds/model";
import { userModule } from "./kinds/module";
import { recorded } from "./kinds/recorded";
import { OPTIONAL_PARTS, type GivenParts, type OptionalPart } from "./parts";

const KINDS = { model, command, http, recorded, module: userModule, local };

function unionOf<Key extends "schema" | "suiteSchema">(key: Key) {
  type Schema = NonNullable<(typeof KINDS)[keyof typeof KINDS][Key]>;
  const schemas = Object.values(KINDS).flatMap((kind) => kind[key] ?? []);
  return z.discriminatedUnion("kind", schemas as [Schema, ...Schema[]]);
}

export const agentConfig = unionOf("schema");

export type AgentConfig = z.output<typeof agentConfig>;

export type AgentKind = AgentConfig["kind"];

export type AgentConfigOf<Kind extends AgentKind> = Extract<AgentConfig, { kind: Kind }>;

export const suiteAgent = unionOf("suiteSchema");

export const agentInput = z.strictObject({
  /** Set when editing an existing agent. */
  agentId: id.optional(),
  name,
  config: agentConfig,
});

/** It also takes what an upload or a later release has stored. A kind that is not known can do nothing. */
export function kindOf({ kind }: { kind?: unknown }): AgentKindDescription {
  const unknown = { label: String(kind), schema: null, suiteSchema: null, traits: () => ({ gives: {} }) };
  return own<AgentKindDescription>(KINDS, String(kind)) ?? unknown;
}

export const traitsOf = (config: { kind: string }): AgentTraits => kindOf(config).traits(config);

/** What an evaluator will never be given by this agent. `inFile` is what its file of outputs holds. */
export function partsNotGiven(
  config: { kind: string },
  isPriced = false,
  inFile?: GivenParts,
): OptionalPart[] {
  const { gives } = traitsOf(config);
  if (gives === "unknown") return [];
  const given = { cost: gives.tokens && isPriced, ...gives, ...inFile };
  return (Object.keys(OPTIONAL_PARTS) as OptionalPart[]).filter((part) => !given[part]);
}
