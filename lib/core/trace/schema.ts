// A trace as it is stored, and as the API and result folders give it. `Span` in spans.ts is the same without references.
import { z } from "zod";

const index = z.int().min(0);

const part = z.object({
  type: z.enum([
    "text",
    "reasoning",
    "tool_call",
    "tool_result",
    "passage",
    "attachment",
    "file",
    "binary_file",
    "removed_file",
  ]),
  text: z
    .string()
    .describe("For a tool call, its arguments. A binary file is in base64. An attachment is only named."),
  name: z.string().optional().describe("A tool's name, or a file's path."),
  callId: z.string().optional().describe("Shared by a tool call and its result."),
});

const message = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  parts: z.array(index).describe("Places in the trace's `parts`."),
});

const repeat = z
  .object({ skip: index, keep: index })
  .describe("From the span that this one follows: passes over `skip` more, and takes the next `keep`.");

const body = z.array(
  z.union([
    z.string(),
    z.object({ plain: index }).describe("That part's text."),
    z.object({ escaped: index }).describe("That part's text, escaped as in a JSON string."),
    repeat,
  ]),
);

const attributes = z.array(z.object({ name: z.string(), value: body }));

const span = z.object({
  id: z.string(),
  parentId: z.string().nullable(),
  kind: z.enum(["agent", "model", "tool", "retrieval", "other"]),
  name: z.string(),
  code: z
    .enum(["turn", "message", "stand_in", "workspace", "validation", "simulated_user"])
    .optional()
    .describe("Marks a span that evaluators read for a purpose of its own."),
  startMs: z.number().optional().describe("Since 1970. Left out where the time is not known."),
  endMs: z.number().optional(),
  follows: z
    .string()
    .optional()
    .describe("An earlier span, whose input and request this one repeats in part."),
  input: z.array(z.union([message, repeat])),
  output: z.array(message),
  model: z.string().optional().describe("In a production trace, the model that answered."),
  usage: z
    .object({
      inputTokens: z.number().nullable(),
      outputTokens: z.number().nullable(),
      costUsd: z.number().nullable(),
      cachedTokens: z.number().optional().describe("The part of the input that was read from a cache."),
      cacheWriteTokens: z.number().optional(),
      reasoningTokens: z.number().optional().describe("The part of the output that was reasoning."),
    })
    .optional(),
  status: z.enum(["failed", "blocked", "skipped"]).optional().describe("Left out where it went well."),
  error: z.string().optional(),
  finishReason: z.string().optional(),
  truncated: z.boolean().optional().describe("The token limit cut its output off."),
  tools: z
    .enum(["unused", "unknown"])
    .optional()
    .describe("The agent had tools and called none, or its calls could not be read."),
  notes: z
    .array(
      z.object({
        code: z.enum(["retried", "not_sent", "shortened", "dropped", "exception", "other"]),
        text: z.string(),
      }),
    )
    .optional(),
  request: z.object({ method: z.string(), url: z.string(), body: body.optional() }).optional(),
  response: z.object({ status: z.int().optional(), body: body.optional() }).optional(),
  attributes: attributes.optional().describe("In a production trace, all that the span was sent with."),
  resource: attributes.optional().describe("Its sender's attributes. Left out where they are its parent's."),
  events: z
    .array(z.object({ name: z.string(), timeMs: z.number(), attributes }))
    .optional()
    .describe("Its events and log records."),
});

export const traceSchema = z
  .object({
    spans: z.array(span).describe("Those with times are in the order in which they began."),
    parts: z.array(part).describe("Every text of the trace, once."),
    context: body.optional().describe("The answer's context as JSON text, if it is made of these parts."),
    hidden: z
      .array(z.object({ name: z.string(), isKey: z.boolean(), places: z.array(index) }))
      .optional()
      .describe("The secrets that it quoted, and which of its `[key]`s stand for each."),
  })
  .meta({ id: "Trace" });

export type Trace = z.output<typeof traceSchema>;

export type StoredSpan = z.output<typeof span>;

export type Part = z.output<typeof part>;

export type Repeat = z.output<typeof repeat>;

export type StoredBody = z.output<typeof body>;
