// Each of promptfoo's providers as a connection, and a function that makes an agent of it for a prompt.
import { connectionKind } from "@/lib/core/connection/schema";
import { isJsonObject, mapStrings, own, tryParseJson, type JsonObject } from "@/lib/core/values/json";
import { CODE_PATH, isFileName, UnsupportedError, Setting, type Findings } from "./setting";

/** In Liquid. */
export interface Templates {
  system?: string;
  prompt: string;
  /** The prompt as one text, a chat being its JSON. */
  whole(): string;
  translate(nunjucks: string): string;
}

export interface Provider {
  label: string;
  /** The labels of the prompts that it is for. Without them, all. */
  prompts?: string[];
  /** For a model: what an agent, a judge and an embedder say of it. */
  settings?: JsonObject;
  agentFor(templates: Templates): JsonObject;
}

export type Connections = Map<string, JsonObject>;

/** An id's first word, the connection that it means, and the words that may stand before the model's name. */
const MODEL_ID =
  /^(openai|anthropic|google|vertex|bedrock|openrouter|groq|mistral|xai|ollama|azure|azureopenai):(?:(chat|responses|messages|converse|embeddings?):)?(.+)$/;

const OTHER_APIS =
  /^(?:completion|assistant|image|realtime|moderation|live|agents?|kb|video|transcription|codex|claude-agent-sdk|claude-code)(?:[:-]sdk|:|$)/;

const PARAMETERS = new Map(
  Object.entries({
    temperature: "temperature",
    top_p: "topP",
    topP: "topP",
    seed: "seed",
    reasoning_effort: "reasoningEffort",
    ...Object.fromEntries(
      ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict"].map(
        (name) => [name, "maxOutputTokens"],
      ),
    ),
  }),
);

const OWN_FIELDS = [
  "frequency_penalty",
  "presence_penalty",
  "stop",
  "stop_sequences",
  "top_k",
  "thinking",
  "user",
];

const ADDRESS_FIELDS = ["apiBaseUrl", "apiHost", "apiKey", "apiKeyEnvar", "apiKeyRequired", "headers"];

const VARIABLE = /\{\{\s*env\.(\w+)\s*\}\}/g;

function withVariables(text: string): string {
  const filled = text.replace(VARIABLE, "$${$1}");
  if (filled.includes("{{"))
    throw new UnsupportedError("An address or a header can name only the environment's variables.");
  return filled;
}

const isLocal = (url = "") => /^https?:\/\/(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?:[:/]|$)/.test(url);

const NOT_COPIED =
  "A key that is written out is not copied. Put it in a variable, and name that in the connection.";

function headersOf(config: Setting, url: string | undefined, findings: Findings): JsonObject {
  const sorted: Record<string, JsonObject> = {};
  for (const name of config.get("headers").keys) {
    const header = config.get("headers").get(name);
    const value = header.placing(() => withVariables(header.text ?? ""));
    const isSecret = /auth|key|token|secret|cookie/i.test(name);
    if (/^content-type$/i.test(name) && value.includes("json")) continue;
    if (isSecret && !value.includes("${") && !isLocal(url)) findings.lacks(header, NOT_COPIED);
    else (sorted[isSecret ? "headers" : "plainHeaders"] ??= {})[name] = value;
  }
  return sorted;
}

/** Gives its name, which it shares with an earlier one that is the same. */
function addConnection(connections: Connections, stem: string, connection: JsonObject): string {
  const same = [...connections].find(([, other]) => JSON.stringify(other) === JSON.stringify(connection));
  const name = same?.[0] ?? `${stem}-${connections.size + 1}`;
  connections.set(name, connection);
  return name;
}

function connectionOf(vendor: string, config: Setting, connections: Connections, findings: Findings): string {
  const host = config.get("apiHost").text;
  const key = config.get("apiKey");
  const url = config.get("apiBaseUrl").text ?? (host && `https://${host}${vendor === "openai" ? "/v1" : ""}`);
  if (vendor === "azure" && !url) throw new UnsupportedError("Give Azure's apiHost.");
  const variable = config.get("apiKeyEnvar").text ?? [...(key.text ?? "").matchAll(VARIABLE)][0]?.[1];
  if (key.isGiven && !variable && !isLocal(url)) findings.lacks(key, NOT_COPIED);

  const headers = headersOf(config, url, findings);
  if (!url && !variable && Object.keys(headers).length === 0) return vendor;
  // A server on this machine seldom checks the key that promptfoo makes it take.
  const needsKey = !isLocal(url) && config.get("apiKeyRequired").value !== false;
  const usual = vendor === "azure" ? "AZURE_API_KEY" : connectionKind(vendor).keyVariables?.[0];
  const apiKeyEnv = variable ?? (needsKey ? usual : undefined);
  if (!apiKeyEnv && key.text && vendor === "openai")
    headers.headers = { authorization: `Bearer ${key.text}`, ...Object(headers.headers) };
  return addConnection(connections, vendor, {
    kind: vendor,
    ...(url && { baseUrl: withVariables(url) }),
    ...(apiKeyEnv && { apiKeyEnv }),
    ...headers,
  });
}

function modelProvider(id: string, config: Setting, connections: Connections, findings: Findings) {
  const [, word = "", api, model = ""] = MODEL_ID.exec(id) ?? [];
  if (!word || OTHER_APIS.test(model))
    throw new UnsupportedError(
      `The provider ${id} has no equal. Use a connection of the kind openai if it has that API, or else a module agent.`,
    );
  findings.allowOnly(
    config,
    [...PARAMETERS.keys(), ...OWN_FIELDS, ...ADDRESS_FIELDS, "response_format", "passthrough"],
    "A provider's",
  );

  const vendor = word.replace("azureopenai", "azure");
  const settings: JsonObject = {
    model: { connection: connectionOf(vendor, config, connections, findings), model },
  };
  if (api === "responses") settings.api = api;
  // promptfoo sends this unless it is told otherwise, but for the models that refuse it.
  if (
    vendor === "openai" &&
    !/^(?:o\d|gpt-[5-9]|text-embedding)/.test(model) &&
    !api?.startsWith("embedding")
  )
    settings.temperature = 0;

  const extraBody: JsonObject = { ...Object(config.get("passthrough").value) };
  for (const key of config.keys) {
    const { value = null } = config.get(key);
    const name = PARAMETERS.get(key);
    if (name) settings[name] = value;
    if (OWN_FIELDS.includes(key)) extraBody[key] = value;
  }
  const format = config.get("response_format").loaded();
  const schema = format.get("json_schema").get("schema").loaded().value;
  if (schema) settings.outputSchema = schema;
  else if (format.value) extraBody.response_format = format.value;
  if (Object.keys(extraBody).length > 0) settings.extraBody = extraBody;

  const agentFor = ({ system, prompt }: Templates) => ({
    kind: "model",
    ...settings,
    ...(system && { system }),
    prompt,
  });
  return { label: model, settings, agentFor };
}

const PROMPT = /\{\{\s*prompt\s*\}\}/;

function appProvider(id: string, config: Setting, connections: Connections, findings: Findings) {
  findings.allowOnly(
    config,
    ["url", "method", "headers", "body", "transformResponse", "responseParser"],
    "A provider's",
  );
  if ((config.get("method").text ?? "POST").toUpperCase() !== "POST")
    findings.lacks(config.get("method"), "An app is called only by POST.");
  const url = withVariables(config.get("url").text ?? id);
  const [, baseUrl = url, path] = /^((?:https?:\/\/)?[^/]+)(\/.*)?$/.exec(url) ?? [];
  const isWhole = path?.includes("${");
  const connection = addConnection(connections, "app", {
    kind: "http",
    baseUrl: isWhole ? url : baseUrl,
    ...headersOf(config, url, findings),
  });

  const given = config.get("body").loaded();
  const body =
    given.text === undefined
      ? given.value
      : tryParseJson(given.text.trim().replace(/\{\{\s*([\w.]+)\s*\|\s*dump\s*\}\}/g, '"{{$1}}"'));
  if (!isJsonObject(body) && !Array.isArray(body))
    throw new UnsupportedError("An app's body must be JSON whose strings are templates.");

  const parser = config.get(config.keys.includes("responseParser") ? "responseParser" : "transformResponse");
  const read = /^(?:json((?:\??\.\w+|\[\d+\])*)|text)$/.exec((parser.text ?? "json").trim());
  if (!read)
    findings.lacks(parser, "Only a path into the reply, such as json.choices[0].text, can be its output.");
  const output = read?.[1]?.replaceAll("?.", ".").replace(/^\./, "");

  const agentFor = ({ whole, translate }: Templates) => ({
    kind: "http",
    connection,
    ...(path && !isWhole && { path }),
    ...(output && { output }),
    body: given.placing(() =>
      mapStrings(body, (text) =>
        PROMPT.test(text) ? text.split(PROMPT).map(translate).join(whole()) : translate(text),
      ),
    ),
  });
  return { label: "app", agentFor };
}

/** A provider is an id, or `{id, config}`, or `{ID: {config}}`. */
export function providerOf(given: Setting, connections: Connections, findings: Findings): Provider {
  const [first = ""] = given.keys;
  const isKeyed = given.text === undefined && !given.get("id").isGiven;
  const options = isKeyed ? given.get(first) : given;
  const id = given.text ?? (isKeyed ? first : given.get("id").text) ?? "";
  findings.allowOnly(options, ["id", "label", "config", "prompts", "delay"], "A provider's");
  if (options.get("delay").isGiven)
    findings.notes.add(
      `${options.get("delay").where}: In place of a delay, give the connection requestsPerMinute.`,
    );
  if (CODE_PATH.test(id) || /^(?:exec|python):/.test(id))
    throw new UnsupportedError(
      "A provider in code has no equal. Give its function to a module agent, or its program to a command agent.",
    );

  const made =
    id === "echo"
      ? {
          label: id,
          agentFor: ({ whole }: Templates) => ({ kind: "command", command: ["cat"], stdin: `${whole()}\n` }),
        }
      : (/^https?(?::\/\/|$)/.test(id) ? appProvider : modelProvider)(
          id,
          options.get("config"),
          connections,
          findings,
        );
  const prompts = options.get("prompts");
  return {
    ...made,
    label: options.get("label").text ?? made.label,
    prompts: prompts.isGiven ? prompts.items.map(({ text = "" }) => text) : undefined,
  };
}

export function readProviders(config: Setting, connections: Connections, findings: Findings): Provider[] {
  const listed = config.get(own(Object(config.value), "targets") ? "targets" : "providers").items;
  const items = listed.flatMap(
    (item) =>
      findings.attempt(item, () =>
        isFileName(item.value) && !CODE_PATH.test(item.value)
          ? item.files(item.value).flatMap((file) => Setting.read(file).items)
          : [item],
      ) ?? [],
  );
  return items.flatMap((item) => findings.attempt(item, () => providerOf(item, connections, findings)) ?? []);
}
