// Whether 3.10 is a number or a text, and True a boolean or a word, depends on what it is for.
import type { z } from "zod";
import { asText, hasPlainNumbers, isJsonObject, type Json } from "./json";
import { childOf, optionsAt, optionsOf } from "./schema-parts";
import { TypedNumber } from "./typed-number";

type Options = ReturnType<typeof optionsOf>;

/**
 * Readies a document for its schema. A scalar becomes the text that was typed where the schema wants text, and a
 * plain number where it wants a number. Where it takes any JSON, as in a case, nothing changes.
 *
 * YAML needs no quotes around a text, so for YAML give `texts`: the same document with every scalar as typed.
 */
export function fitScalars(schema: z.ZodType, value: Json, texts?: Json): Json {
  return fit(optionsOf(schema, value), value, texts);
}

function fit(given: Options, value: Json, texts: unknown): Json {
  if (texts === undefined && hasPlainNumbers(value)) return value;
  const options = Array.isArray(value) ? given : withListItems(given, value);
  if (options.some(({ type }) => type === "unknown")) return value;

  const fitChild = (item: Json, key: PropertyKey) =>
    fit(optionsAt(options, value, key), item, childOf(texts, key));
  if (Array.isArray(value)) return value.map(fitChild);
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fitChild(item, key)]));

  const plain = value instanceof TypedNumber ? Number(value) : value;
  const text = value instanceof TypedNumber ? asText(value) : texts;
  return typeof text === "string" && wantsText(options, plain, text) ? text : plain;
}

/** Some settings take one item in place of a list. */
function withListItems(options: Options, value: Json): Options {
  return options.every(({ type }) => type === "array") ? optionsAt(options, [value], 0) : options;
}

function wantsText(options: Options, plain: Json, text: string): boolean {
  const textAt = options.findIndex(({ type }) => type === "string");
  const plainAt = options.findIndex(({ type }) => type === typeof plain);
  const isLiteral = options.some(
    (option) => option.type === "literal" && option.values.includes(plain as never),
  );
  if (textAt === -1 || isLiteral) return false;
  if (plainAt === -1) return true;
  return textAt < plainAt && text !== asText(plain);
}
