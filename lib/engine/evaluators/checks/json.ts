import { forField } from "@/lib/core/errors";
import { asText, looksLikeDocument, type Json } from "@/lib/core/values/json";
import { readDocument } from "../../document";
import { compileSchema } from "../../json-schema";
import { fencedJson, objectsIn } from "../output-json";
import { ofEvery, type Check, type Finding } from "./check";

const schemaOf = (schema: Json | undefined) =>
  schema === undefined ? undefined : forField("schema", () => compileSchema(readDocument(schema)));

export const containsJson: Check = ({ schema }) => {
  const faultIn = schemaOf(schema);
  return () =>
    ({ values }) => {
      const faults = values.flatMap((value) => objectsIn(asText(value))).map((object) => faultIn?.(object));
      if (faults.some((fault) => !fault))
        return { holds: true, fact: `It has a JSON object${faultIn ? " that fits the schema" : ""}.` };
      return {
        holds: false,
        fact: faults[0] ? `No object in it fits the schema: ${faults[0]}.` : "It has no JSON object.",
      };
    };
};

export const json: Check = ({ schema, path, extract, not }) => {
  const faultIn = schemaOf(schema);

  function find(value: Json): Finding {
    const text = asText(value);
    // A field of a document is JSON already, unless it is a text that spells a document of its own.
    const isField = faultIn && path !== undefined && extract === undefined && !looksLikeDocument(text);
    let document: Json;
    try {
      document = isField ? value : JSON.parse(text);
    } catch {
      const isFenced = fencedJson(text) !== undefined;
      return {
        holds: false,
        fact: `It is not valid JSON${isFenced ? ": it has a code fence around it" : ""}.`,
      };
    }
    if (!faultIn) return { holds: true, fact: "It is valid JSON." };

    const fault = faultIn(document);
    return { holds: !fault, fact: fault ? `It does not fit the schema: ${fault}.` : "It fits the schema." };
  }

  return () =>
    ({ values, isList }) =>
      ofEvery(isList && values.length !== 1 ? [values] : values, not, find);
};
