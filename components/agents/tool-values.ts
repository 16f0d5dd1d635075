import type { ToolConfig } from "@/lib/core/agent/tool";
import { asText, canonicalJson, isJsonObject, type Json, type JsonObject } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { withoutBlanks } from "../ui/form";

export const ARGUMENT_TYPES = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "Yes or no",
};

interface Argument {
  name: string;
  type: string;
  description: string;
  required: boolean;
}

export interface ToolValues {
  name: string;
  description: string;
  readOnly: boolean;
  source: "reply" | "connection";
  reply: string;
  connection: string;
  path: string;
  /** Whether the arguments are typed as a JSON Schema in place of rows. */
  isSchema: boolean;
  parameters: string;
  arguments: Argument[];
}

export function schemaOf(rows: Argument[]): JsonObject {
  const named = rows.map((row) => ({ ...row, name: row.name.trim() })).filter(({ name }) => name);
  const required = named.filter((row) => row.required).map(({ name }) => name);
  const properties = named.map(({ name, type, description }) => [
    name,
    { type, ...(description && { description }) },
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

function rowsOf(schema: Json): Argument[] {
  const properties = valueAtPath(schema, "properties");
  const required = valueAtPath(schema, "required");
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, property]) => ({
    name,
    type: Object.keys(ARGUMENT_TYPES).find((type) => type === valueAtPath(property, "type")) ?? "string",
    description: asText(valueAtPath(property, "description") ?? ""),
    required: Array.isArray(required) && required.includes(name),
  }));
}

export function toolValues(tool: Partial<ToolConfig> = {}): ToolValues {
  const { name = "", description = "", readOnly = false, reply = "", connection = "", path = "" } = tool;
  const schema = tool.parameters ?? schemaOf([]);
  const rows = rowsOf(schema);

  return {
    name,
    description,
    readOnly,
    reply,
    connection,
    path,
    source: connection ? "connection" : "reply",
    // Rows are offered only for a schema that they would give back unchanged.
    isSchema: canonicalJson(schemaOf(rows)) !== canonicalJson(schema),
    parameters: asText(schema, 2),
    arguments: rows,
  };
}

export function toolInput(tool: ToolValues) {
  const { name, description, readOnly, source, reply, connection, path, isSchema } = tool;
  return {
    name,
    description,
    readOnly,
    parameters: isSchema ? tool.parameters : schemaOf(tool.arguments),
    ...(source === "reply" ? { reply } : { connection, ...withoutBlanks({ path }) }),
  };
}
