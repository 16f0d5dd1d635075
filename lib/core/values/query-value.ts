import { z } from "zod";
import type { Json } from "./json";

/** Converts a path or query parameter to a number or a boolean where the schema wants one. */
export function queryValue(schema: z.ZodType | undefined, text: string): Json {
  const inner = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
  if (inner instanceof z.ZodNumber && /^-?\d*\.?\d+(e-?\d+)?$/.test(text)) return Number(text);
  if (inner instanceof z.ZodBoolean && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return text;
}
