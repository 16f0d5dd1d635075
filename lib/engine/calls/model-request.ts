import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3GenerateResult,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import type { ModelSettings } from "@/lib/core/connection/model";
import { forField } from "@/lib/core/errors";
import { stringifyJson, type JsonObject } from "@/lib/core/values/json";
import { providerOf } from "../providers/providers";
import { responsesApi } from "../providers/responses";
import type { PreparedCall, Reply } from "./answer";
import type { Endpoint } from "./endpoint";
import { mergeFields, readExtraBody, setsOutputFormat } from "./extra-body";
import { withFallbacks } from "./fallbacks";
import { holdBackLongTexts } from "./long-texts";
import { chatApi } from "./model-api";
import { CallError } from "./problem";
import { sdkCaller } from "./sdk-call";
import {
  NOT_STRICT,
  SCHEMA_IN_PROMPT,
  schemaWriter,
  withJsonAsText,
  WITHOUT_SCHEMA,
  withSchemaInPrompt,
  withSchemaOptions,
  type OutputFormat,
} from "./structured-output";
import type { Send } from "./transport";

type Edit = (body: JsonObject) => JsonObject;

function edited(text: string, edits: Edit[]): string {
  if (edits.length === 0) return text;
  return stringifyJson(edits.reduce((body, edit) => edit(body), JSON.parse(text) as JsonObject));
}

/** How OpenAI and Azure say that the chat API does not serve a model, or not with these settings. */
const NEEDS_RESPONSES = /v1\/responses|not a chat model|chatCompletion operation does not work/i;

/** Azure says it in these words too, which another server may use of one case's input. */
const MAY_NEED_RESPONSES = /operation is unsupported/i;

function suggestResponses(error: unknown): never {
  if (!(error instanceof CallError)) throw error;
  const advice = 'Choose the Responses API under the model\'s parameters, or set "api" to "responses".';
  const message = `${error.message} ${advice}`;
  if (NEEDS_RESPONSES.test(error.message)) throw new CallError({ kind: "fatal", message });
  throw MAY_NEED_RESPONSES.test(error.message)
    ? new CallError({ ...error.problem, message }, error.reply)
    : error;
}

/** Returns a function that makes the request for a prompt. It refuses settings that no request could hold. */
export function requestMaker(
  settings: Omit<ModelSettings, "model">,
  name: string,
  endpoint: Endpoint,
  tools?: LanguageModelV3FunctionTool[],
  format?: OutputFormat,
) {
  const provider = providerOf(endpoint);
  const isChat = settings.api !== "responses";
  const api = isChat
    ? chatApi(provider, name, settings, tools)
    : responsesApi(provider, endpoint, settings, tools);
  const throughSdk = sdkCaller(endpoint, (sdkSettings) => api.model(name, sdkSettings));

  const { temperature, topP, maxOutputTokens, seed } = settings;
  const options = { temperature, topP, maxOutputTokens, seed, ...api.options };
  const extra = forField("extraBody", () => readExtraBody(settings));
  const addExtra = extra && ((body: JsonObject) => mergeFields(body, extra));
  const schema = extra && setsOutputFormat(extra) ? undefined : format?.schema;
  const structured = schema && { options: withSchemaOptions(options, schema), edit: schemaWriter(schema) };

  const ofSchema = format?.isOptional ? [WITHOUT_SCHEMA] : [NOT_STRICT, SCHEMA_IN_PROMPT];
  const fallbacks = [...api.fallbacks, ...(schema ? ofSchema : [])];
  const scope = stringifyJson([
    endpoint.id,
    endpoint.baseUrl,
    name,
    isChat,
    schema,
    settings.reasoningEffort,
  ]);

  return (
    prompt: LanguageModelV3Prompt,
    read: (result: LanguageModelV3GenerateResult) => Reply,
  ): PreparedCall["run"] =>
    withFallbacks(scope, fallbacks, (send, taken) => {
      const isInPrompt = schema && taken.includes(SCHEMA_IN_PROMPT);
      const { prompt: messages, fill } = holdBackLongTexts(
        isInPrompt ? withSchemaInPrompt(prompt, schema) : prompt,
      );
      const asked = isInPrompt || taken.includes(WITHOUT_SCHEMA) ? undefined : structured;
      const edits = [addExtra, api.edit, asked?.edit, ...taken.map(({ edit }) => edit)].filter(
        (edit) => !!edit,
      );
      let received = "";
      const sendEdited: Send = async (request) => {
        const reply = await send({ ...request, body: request.body && fill(edited(request.body, edits)) });
        received = reply.text;
        return reply;
      };

      const reply = throughSdk(sendEdited, async (model) => {
        const result = await model.doGenerate(Object.assign({ prompt: messages }, asked?.options ?? options));
        return read(asked ? withJsonAsText(result, received) : result);
      });
      return isChat && provider.responses ? reply.catch(suggestResponses) : reply;
    });
}
