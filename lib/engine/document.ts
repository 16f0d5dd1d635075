import { invalid, messageOf } from "@/lib/core/errors";
import { parseJson, type Json } from "@/lib/core/values/json";

/** A setting that is JSON, given either as a value or as its text. */
export function readDocument(setting: Json): Json {
  try {
    return typeof setting === "string" ? parseJson(setting) : setting;
  } catch (error) {
    throw invalid(`This is not valid JSON: ${messageOf(error)}.`);
  }
}
