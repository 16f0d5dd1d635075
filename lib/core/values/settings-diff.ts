import { asText, isJsonObject, type Json } from "./json";
import { capitalized } from "./text";

/** The names of the fields in forms, where they differ from the keys. */
const TITLES = new Map(
  Object.entries({
    "model.model": "Model",
    "model.connection": "Connection",
    system: "System prompt",
    maxOutputTokens: "Token limit",
    maxTurns: "Turn limit",
    topP: "Top P",
    api: "API",
    extraBody: "Provider's own options",
    passAt: "Pass mark",
    not: "Turned round",
  }),
);

function titleOf(path: string): string {
  const words = path.replaceAll(".", " ").replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return TITLES.get(path) ?? capitalized(words);
}

function settingsIn(config: Json, prefix = ""): [string, string][] {
  return Object.entries(isJsonObject(config) ? config : {}).flatMap(([key, value]): [string, string][] => {
    if (key === "model" && isJsonObject(value)) return settingsIn(value, "model.");
    const isLines = Array.isArray(value) && value.every((item) => typeof item === "string");
    return [[prefix + key, isLines ? value.join("\n") : asText(value, 2)]];
  });
}

export function diffSettings(before: Json, after: Json) {
  const first = new Map(settingsIn(before));
  const second = new Map(settingsIn(after));
  const cellOf = (text: string | undefined) => (text === undefined ? null : { text });

  return [...new Set([...second.keys(), ...first.keys()])]
    .filter((path) => first.get(path) !== second.get(path))
    .map((path) => ({
      title: titleOf(path),
      cells: [cellOf(first.get(path)), cellOf(second.get(path))] as const,
    }));
}
