// The parts of a message, as OpenTelemetry, OpenAI, Anthropic, Google, Bedrock, LangChain and the AI SDK write them.
import type { Part } from "../trace/schema";
import { withoutBlocks } from "../trace/tool-call";
import { isJsonObject, type Json, type JsonObject } from "../values/json";
import { capitalized, clip } from "../values/text";
import { labelOf, listIn, objectOf, textOf } from "./values";

const callIdOf = (item: JsonObject) =>
  labelOf(
    item.tool_call_id ?? item.tool_use_id ?? item.call_id ?? item.toolCallId ?? item.toolUseId ?? item.id,
  );

export function toolCallPart(given: Json): Part {
  const item = objectOf(given);
  const call = isJsonObject(item.function) ? item.function : isJsonObject(item.custom) ? item.custom : item;
  return {
    type: "tool_call",
    name: labelOf(call.name ?? call.toolName ?? call.tool_name ?? item.type) ?? "Tool",
    callId: callIdOf(item),
    text: textOf(call.arguments ?? call.input ?? call.args ?? call.action ?? {}),
  };
}

export function toolResultPart(item: JsonObject): Part {
  const given = item.response ?? item.result ?? item.output ?? item.content ?? item.value ?? null;
  // The AI SDK wraps a result with its type.
  const { type, value } = objectOf(given);
  const result = /^(error-)?(text|json)$|^content$/.test(textOf(type)) && value !== undefined ? value : given;
  return {
    type: "tool_result",
    name: labelOf(item.name ?? item.toolName ?? item.tool_name),
    callId: callIdOf(item),
    text: resultText(result),
  };
}

/** A tool may answer with a picture, such as a screenshot. */
function resultText(result: Json): string {
  if (!Array.isArray(result)) return textOf(result);
  const named = result.map((block) => {
    const attachment = isJsonObject(block) && holdsBytes(block) && attachmentIn(block);
    return attachment ? { type: "text", text: `[${attachment.text}]` } : block;
  });
  return textOf(withoutBlocks(named));
}

const holdsBytes = ({ source, data, image_url }: JsonObject) => !!(source ?? data ?? image_url);

const ATTACHMENT_TYPE =
  /^(?:input_|output_)?(image|audio|video|document|file|blob|uri|media|binary)(?:[_-](?:url|data))?$/;

/** Says what was attached, such as "Image: image/png" or "File: invoice.pdf", and leaves its bytes out. */
function attachmentIn(part: JsonObject): Part | undefined {
  const untyped = ["inlineData", "inline_data", "fileData", "file_data", "image", "document", "video"];
  const key = textOf(part.type ?? part.block_type) || untyped.find((name) => isJsonObject(part[name])) || "";
  const sort = ATTACHMENT_TYPE.exec(key)?.[1] ?? (untyped.includes(key) ? "file" : undefined);
  if (!sort) return undefined;

  const fields = { ...part, ...objectOf(part.source), ...objectOf(part[key]) };
  const address = [fields.url, fields.uri, fields.fileUri, fields.file_uri, fields.file_url, fields.image_url]
    .concat(fields.image, fields.data, fields.file_data)
    .find((value) => typeof value === "string" && /^[a-z][a-z\d]{1,9}:/.test(value)) as string | undefined;
  const dataType = address?.startsWith("data:")
    ? (/^data:([\w/.+-]{0,100})/.exec(address)?.[1] ?? "")
    : undefined;
  const mediaType = labelOf(
    fields.mime_type ?? fields.mimeType ?? fields.media_type ?? fields.mediaType ?? dataType,
  );
  const name = labelOf(fields.filename ?? fields.title ?? fields.name ?? fields.file_id);
  const detail =
    name ?? (dataType === undefined ? address : undefined) ?? mediaType ?? labelOf(fields.format);

  const medium = /^(image|audio|video)/.exec(textOf(fields.modality ?? mediaType ?? sort))?.[1] ?? "file";
  const label = capitalized(medium);
  return { type: "attachment", text: detail ? `${label}: ${clip(detail, 300)}` : label };
}

function reasoningIn(part: JsonObject): Part[] {
  const given = [part.thinking, part.reasoning, part.text, part.content, part.summary];
  const texts = given.flatMap((item) =>
    typeof item === "string" ? item : listIn(item).map((block) => textOf(objectOf(block).text)),
  );
  const text = texts.filter(Boolean).join("\n\n");
  return text ? [{ type: "reasoning", text }] : [];
}

const CALL_TYPE = /^(?:server_|mcp_)?tool[_-](?:call|use)$|_call$/;

const RESULT_TYPE = /tool[_-](?:result|error|call_response)$|_call_output$/;

/** Whether it is one of the items of OpenAI's Responses that stand in a list of messages with no role. */
export const isRolelessItem = ({ type }: JsonObject) =>
  typeof type === "string" && (type === "reasoning" || CALL_TYPE.test(type) || RESULT_TYPE.test(type));

function partsOfBlock(part: Json): Part[] {
  if (!isJsonObject(part)) return part === null || part === "" ? [] : [{ type: "text", text: textOf(part) }];

  const type = textOf(part.type ?? part.block_type);
  if (type === "text" && typeof (part.text ?? part.content) === "string")
    return partsOfBlock(part.text ?? part.content ?? null);
  if (type === "attachment" && typeof part.content === "string") return [{ type, text: part.content }];
  if (/thinking$|^reasoning/.test(type) || part.thought === true) return reasoningIn(part);
  if (isJsonObject(part.reasoningContent)) return reasoningIn(objectOf(part.reasoningContent.reasoningText));
  if (RESULT_TYPE.test(type)) return [toolResultPart(part)];
  if (CALL_TYPE.test(type)) return [toolCallPart(part)];

  const call = part.functionCall ?? part.function_call ?? part.toolUse;
  if (isJsonObject(call)) return [toolCallPart(call)];
  const result = part.functionResponse ?? part.function_response ?? part.toolResult;
  if (isJsonObject(result)) return [toolResultPart(result)];

  const attachment = attachmentIn(part);
  if (attachment) return [attachment];
  const text = part.text ?? part.refusal ?? (type ? part.content : undefined);
  return partsOfBlock(typeof text === "string" ? text : textOf(part));
}

/** A part of an unknown sort is kept as its JSON. */
export function partsIn(content: Json | undefined): Part[] {
  return Array.isArray(content) ? content.flatMap(partsOfBlock) : partsOfBlock(content ?? null);
}
