import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3GenerateResult,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import type { Message } from "@/lib/core/case/conversation";
import type { ModelSettings } from "@/lib/core/connection/model";
import { connectionKind } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import { isJsonObject, tryParseJson } from "@/lib/core/values/json";
import { listOf, quote } from "@/lib/core/values/text";
import { checkTaken } from "../providers/attachment-support";
import { providerOf } from "../providers/providers";
import type { PreparedCall, ToolResult } from "./answer";
import { markedIn } from "./attachment-marks";
import type { Endpoint } from "./endpoint";
import { lengthOf, promptOf, tracedMessage } from "./model-prompt";
import { replyOf } from "./model-reply";
import { requestMaker } from "./model-request";
import type { OutputFormat } from "./structured-output";

export type Model = (messages: {
  system?: string;
  history?: Message[];
  prompt: string;
  /** Tool calls and results that follow the prompt. */
  toolUse?: Message[];
}) => PreparedCall;

/** Refuses settings that the connection cannot serve. */
export function createModel(
  settings: Omit<ModelSettings, "model">,
  name: string,
  endpoint: Endpoint,
  tools?: LanguageModelV3FunctionTool[],
  format?: OutputFormat,
): Model {
  const { usage } = providerOf(endpoint);
  const { maxOutputTokens, reasoningEffort } = settings;
  const { label, reasoningEfforts = [] } = connectionKind(endpoint.kind);
  if (reasoningEffort && !reasoningEfforts.includes(reasoningEffort))
    throw invalid(`${label} takes ${listOf(reasoningEfforts) || "no reasoning effort"}.`, "reasoningEffort");
  const requestFor = requestMaker(settings, name, endpoint, tools, format);

  const prepare = (prompt: LanguageModelV3Prompt, characters: number): PreparedCall => ({
    endpoint,
    model: name,
    size: { characters, maxOutputTokens },
    messages: () => prompt.map(tracedMessage),
    run: requestFor(prompt, (result) => {
      const resume = (results: ToolResult[]) =>
        prepare([...prompt, ...toolTurn(result, results)], characters);
      const reply = replyOf(usage, result, tools && resume);
      const { answer } = reply;
      return format?.read && "output" in answer && !answer.tools
        ? { ...reply, answer: format.read(answer) }
        : reply;
    }),
  });

  const schemasLength = sum([tools, format?.schema].map((part) => (part ? JSON.stringify(part).length : 0)));
  return ({ system = "", history = [], prompt: text, toolUse = [] }) => {
    const messages: Message[] = [
      { role: "system", content: system },
      ...history,
      { role: "user", content: text },
      ...toolUse,
    ];
    const [misplaced] = markedIn(system);
    if (misplaced)
      throw invalid(`A system prompt holds only text. Put ${quote(misplaced.$file)} in the prompt instead.`);
    const attachments = messages.flatMap(({ content }) => markedIn(content));
    for (const attachment of attachments) checkTaken(endpoint, name, attachment);
    return { ...prepare(promptOf(messages), schemasLength + sum(messages.map(lengthOf))), attachments };
  };
}

type AssistantPart = Extract<LanguageModelV3Prompt[number], { role: "assistant" }>["content"][number];

/** The messages for the model's tool calls and their results. Its reasoning goes back too, with any signature. */
function toolTurn({ content }: LanguageModelV3GenerateResult, results: ToolResult[]): LanguageModelV3Prompt {
  const said = content.flatMap((part): AssistantPart[] => {
    const providerOptions = part.providerMetadata;
    if (part.type === "text" || part.type === "reasoning")
      return [{ type: part.type, text: part.text, providerOptions }];
    if (part.type !== "tool-call") return [];
    const input = tryParseJson(part.input);
    const { toolCallId, toolName } = part;
    return [
      {
        type: "tool-call",
        toolCallId,
        toolName,
        input: isJsonObject(input) ? JSON.parse(part.input) : {},
        providerOptions,
      },
    ];
  });
  const answered = said
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName }, index) => ({
      type: "tool-result" as const,
      toolCallId,
      toolName,
      output: {
        type: results[index]?.isError ? ("error-text" as const) : ("text" as const),
        value: results[index]?.text ?? "",
      },
    }));

  return [
    { role: "assistant", content: said },
    { role: "tool", content: answered },
  ];
}
