import { Ajv, type AnySchema, type FuncKeywordDefinition, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { invalid, messageOf } from "@/lib/core/errors";
import { asText, canonicalJson, isJsonObject, stringifyJson, type Json } from "@/lib/core/values/json";
import { areDistinct } from "@/lib/core/values/schemas";
import { ExactDecimal } from "./decimal";
import { compilePattern } from "./pattern";

function onRe2(source: string) {
  const pattern = compilePattern(source);
  // Ajv tells a schema's patterns apart by their text.
  return { test: (text: string) => pattern.test(text), toString: () => source };
}

// An unknown keyword stays an error: a misspelt `required` would otherwise pass everything.
const OPTIONS: Options = {
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  ownProperties: true,
  logger: false,
  code: { regExp: Object.assign(onRe2, { code: "re2" }) },
};

/** Ajv's built-in keyword divides binary fractions, by which 19.99 is not a multiple of 0.01. */
const MULTIPLE_OF: FuncKeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  schemaType: "number",
  errors: false,
  validate: (step: number, value: number) => ExactDecimal.mod(value, step).isZero(),
  error: { message: ({ schema }) => `must be a multiple of ${schema}` },
};

/** Ajv's built-in keyword compares every object with every other. */
const UNIQUE_ITEMS: FuncKeywordDefinition = {
  keyword: "uniqueItems",
  type: "array",
  schemaType: "boolean",
  errors: false,
  validate: (isAsked: boolean, items: Json[]) => !isAsked || areDistinct(items.map(canonicalJson)),
  error: { message: "must not have duplicate items" },
};

/** Rounds long numbers, since Ajv knows only JavaScript's. */
const plain = (value: Json): unknown => JSON.parse(stringifyJson(value));

/** Gives a function that says how a value does not fit, if it does not. */
export function compileSchema(schema: Json): (value: Json) => string | undefined {
  if (!isJsonObject(schema) || schema.$async)
    throw invalid('A JSON Schema is an object such as {"type": "object"}.');

  const ajv = asText(schema.$schema ?? "").includes("draft-07") ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  let validate: ValidateFunction;
  try {
    validate = addFormats(ajv)
      .removeKeyword("multipleOf")
      .addKeyword(MULTIPLE_OF)
      .removeKeyword("uniqueItems")
      .addKeyword(UNIQUE_ITEMS)
      .compile(plain(schema) as AnySchema);
  } catch (error) {
    throw invalid(`The schema cannot be used: ${messageOf(error)}`);
  }

  return (value) => {
    if (validate(plain(value))) return undefined;
    const [error] = validate.errors ?? [];
    return `${error?.instancePath || "it"} ${error?.message}`;
  };
}
