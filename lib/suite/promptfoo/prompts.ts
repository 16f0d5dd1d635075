import path from "node:path";
import { readMessages } from "@/lib/core/case/chat-messages";
import { asText, isJsonObject, tryParseJson, type Json } from "@/lib/core/values/json";
import { readTableFile } from "../read-file";
import { CODE_PATH, isFileName, UnsupportedError, readTextFile, Setting } from "./setting";
import type { ImportContext } from "./tests";

export interface Prompt {
  source: Setting;
  label: string;
  /** A Nunjucks template. A chat's is JSON. */
  text: string;
}

/** A prompt is a path if it says so, or if it is one word with a known ending. */
const isPath = (text: string) =>
  isFileName(text) || /^[^\s{]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|sh|rb)(?::\w+)?$/.test(text);

async function promptsInFile(
  file: string,
  source: Setting,
  { findings }: ImportContext,
): Promise<Omit<Prompt, "source">[]> {
  const label = path.parse(file).name;
  if (/\.csv$/i.test(file)) {
    const { rows, columns } = await readTableFile(file);
    return rows.map(({ values }) => ({
      label: asText(values.label || label),
      text: asText(values.prompt ?? values[columns[0] ?? ""] ?? ""),
    }));
  }
  const texts = findings.attempt(source, () => {
    if (/\.ya?ml$/i.test(file)) return [JSON.stringify(Setting.read(file).value)];
    const text = readTextFile(file).replaceAll("\r\n", "\n");
    const parts = /\.jsonl$/i.test(file)
      ? text.split("\n")
      : /\.txt$/i.test(file)
        ? text.split(/^[ \t]*---[ \t]*$/m)
        : [text];
    return parts.map((part) => part.trim()).filter(Boolean);
  });
  return (texts ?? []).map((text) => ({ label, text }));
}

export async function readPrompts(config: Setting, reading: ImportContext): Promise<Prompt[]> {
  const given = config.get("prompts");
  if (!given.isGiven) return [{ source: config, label: "prompt", text: "{{prompt}}" }];

  // A map has each prompt's label under its path.
  const isMap = given.keys.length > 0 && !given.keys.some((key) => key === "id" || key === "raw");
  const items = isMap
    ? given.keys.map((id) => given.get(id).with({ id, label: given.get(id).text ?? id }))
    : given.items;
  const prompts: Prompt[] = [];
  for (const [index, source] of items.entries()) {
    reading.findings.allowOnly(source, ["id", "raw", "label", "display"], "A prompt's");
    const text =
      source.text ?? source.get("raw").text ?? source.get("id").text ?? JSON.stringify(source.value);
    const label = source.get("label").text;
    const files = reading.findings.attempt(source, () => {
      if (/^(?:exec:|(?!file:|https?:)\w+:\/\/\S+$)/.test(text) || (isPath(text) && CODE_PATH.test(text)))
        throw new UnsupportedError(
          "A prompt that code or a service makes has no equal. Call that from a module agent.",
        );
      return isPath(text) ? source.files(text) : null;
    });
    if (files === null) prompts.push({ source, text, label: label ?? `prompt ${index + 1}` });
    for (const file of files ?? [])
      for (const found of await promptsInFile(file, source, reading))
        prompts.push({ source, ...found, label: label ?? found.label });
  }
  return prompts;
}

/** A picture's address in a message's part is, here, the variable that holds the picture. */
function textOfPart(part: Json): string {
  if (!isJsonObject(part)) return asText(part);
  if (typeof part.text === "string") return part.text;
  const variables = JSON.stringify(part).match(/\{\{[^{}]+\}\}/g);
  if (variables?.length === 1 && /image|file|document/.test(asText(part.type ?? ""))) return variables[0];
  throw new UnsupportedError(
    `A message's part of the type ${asText(part.type ?? "")} has no equal. Give a file as a variable.`,
  );
}

/** The messages of a prompt that is a chat. */
export function chatIn(text: string): { role: string; content: string }[] | undefined {
  const list = text.trimStart().startsWith("[") ? tryParseJson(text.trim()) : undefined;
  if (
    !Array.isArray(list) ||
    list.length === 0 ||
    !list.every((item) => isJsonObject(item) && "role" in item)
  )
    return undefined;
  const messages = list
    .filter(isJsonObject)
    .map((message) => ({ ...message, content: [message.content ?? ""].flat().map(textOfPart).join("\n") }));
  const read = readMessages(messages);
  if ("fault" in read) throw new UnsupportedError(`In its messages, ${read.fault}.`);
  return read.messages;
}
