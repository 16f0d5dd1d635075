import { z } from "zod";
import { connectionRef } from "../connection/model";
import { jsonDocument, line, template } from "../values/schemas";

export const TOOL_POLICIES = {
  none: "Block every tool",
  read_only: "Run read-only tools",
  all: "Run every tool",
} as const;

export type ToolPolicy = keyof typeof TOOL_POLICIES;

export const DEFAULT_MAX_TURNS = 8;

export const toolConfig = z
  .strictObject({
    // Only names that every provider accepts.
    name: line("the tool's name", 64).regex(
      /^[a-z_][\w-]*$/i,
      "Use letters, digits, _ and -, starting with a letter.",
    ),
    description: z.string("Say what the tool does.").trim().min(1, "Say what the tool does.").max(10_000),
    /** A JSON Schema of the tool's arguments. If omitted, the tool takes none. */
    parameters: jsonDocument.optional(),
    readOnly: z.boolean().default(false),
    /** A template over the case's input and the call's `arguments`. */
    reply: template.optional(),
    /** Instead of `reply`: the app that the arguments are posted to. */
    connection: connectionRef.optional(),
    path: line("a path", 2000).optional(),
  })
  .refine(({ reply, connection }) => (reply === undefined) !== (connection === undefined), {
    path: ["reply"],
    error: "Give either a fixed reply or a connection.",
  });

export type ToolConfig = z.output<typeof toolConfig>;
