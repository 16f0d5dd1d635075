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
    // The names that all four providers take.
    name: line("the tool's name", 64).regex(
      /^[a-z_][\w-]*$/i,
      "Use letters, digits, _ and -, starting with a letter.",
    ),
    description: z.string("Say what the tool does.").trim().min(1, "Say what the tool does.").max(10_000),
    /** A JSON Schema of its arguments. Without it, it has none. */
    parameters: jsonDocument.optional(),
    /** Whether calling it changes nothing. */
    readOnly: z.boolean().default(false),
    /** A template over the case's input and the call's `arguments`. */
    reply: template.optional(),
    /** In place of a reply: the arguments are posted to this app. */
    connection: connectionRef.optional(),
    path: line("a path", 2000).optional(),
  })
  .refine(({ reply, connection }) => (reply === undefined) !== (connection === undefined), {
    path: ["reply"],
    error: "Give either a fixed reply or a connection.",
  });

export type ToolConfig = z.output<typeof toolConfig>;
