import { Ajv, type AnySchema, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { forField, invalid, messageOf } from "@/lib/core/errors";
import { asText, isJsonObject, stringifyJson, type Json } from "@/lib/core/json";
import { readDocument } from "../../document";
import { compilePattern } from "../../pattern";
import type { Check } from "./check";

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

function compileSchema(schema: Json): ValidateFunction {
  if (!isJsonObject(schema) || schema.$async)
    throw invalid('A JSON Schema is an object such as {"type": "object"}.');

  const ajv = asText(schema.$schema ?? "").includes("draft-07") ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  try {
    return addFormats(ajv).compile(JSON.parse(stringifyJson(schema)) as AnySchema);
  } catch (error) {
    throw invalid(`The schema cannot be used: ${messageOf(error)}`);
  }
}

export const json: Check = ({ schema }) => {
  const validate =
    schema === undefined ? undefined : forField("schema", () => compileSchema(readDocument(schema)));

  return () => (subject) => {
    let document: unknown;
    try {
      document = JSON.parse(asText(subject));
    } catch {
      return { holds: false, fact: "It is not valid JSON." };
    }

    if (!validate) return { holds: true, fact: "It is valid JSON." };
    if (validate(document)) return { holds: true, fact: "It fits the schema." };

    const [error] = validate.errors ?? [];
    return {
      holds: false,
      fact: `It does not fit the schema: ${error?.instancePath || "it"} ${error?.message}.`,
    };
  };
};
