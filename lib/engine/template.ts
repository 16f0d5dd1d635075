import {
  Liquid,
  TagToken,
  Tokenizer,
  TypeGuards,
  UndefinedVariableError,
  type Template as Parsed,
} from "liquidjs";
import { mapAttachments } from "@/lib/core/case/attachment";
import { AppError, invalid, messageOf } from "@/lib/core/errors";
import {
  asText,
  isJsonObject,
  parseTypedJson,
  stringifyJson,
  type Json,
  type JsonObject,
} from "@/lib/core/values/json";
import { formatCount, quote } from "@/lib/core/values/text";
import { promptText } from "./calls/attachment-marks";

export class MissingFieldError extends AppError {
  constructor(readonly variable: string) {
    super("invalid_request", `The case has no ${quote(variable)}.`);
  }
}

/** A template took too long or made too much. It would on other cases too, so whatever tries many stops at the first. */
export class TemplateLimitError extends AppError {
  constructor(what: string) {
    super("invalid_request", `The template ${what}.`);
  }
}

const RENDER_MS = 750;

/** How many characters and items its filters and ranges may make, beyond those in proportion to what it is given. */
const MOST_MADE = 2_000_000;

const MADE_FOR_EACH_GIVEN = 20;

const MOST_CHARACTERS = 64 * 2 ** 20;

/** How a value is written into the text around it. */
type Insert = (value: Json) => string;

function createLiquid(insert: Insert): Liquid {
  const liquid = new Liquid({
    strictVariables: true,
    strictFilters: true,
    // Lets `{% if note %}` and `{{ note | default: "" }}` name a field that only some cases have.
    lenientIf: true,
    // Liquid would otherwise answer a missing field called `size` with 0.
    globals: { size: undefined },
    templates: {},
    renderLimit: RENDER_MS,
    memoryLimit: MOST_MADE,
    outputEscape: (value: unknown) => insert((value ?? null) as Json),
  });
  liquid.registerFilter("json", (value: unknown, indent?: number) => stringifyJson(value, indent));
  delete liquid.tags.include;
  delete liquid.tags.render;
  delete liquid.tags.layout;
  return liquid;
}

/** Liquid's filters of text join a list into one text first. */
const TEXT_FILTERS =
  `downcase upcase capitalize strip lstrip rstrip strip_html strip_newlines append prepend truncate
  truncatewords replace replace_first replace_last remove remove_first remove_last`.split(/\s+/);

function filteringEachItem(liquid: Liquid): Liquid {
  for (const name of TEXT_FILTERS) {
    const filter = liquid.filters[name];
    if (typeof filter !== "function") continue;
    liquid.registerFilter(name, function (value: unknown, ...given: unknown[]) {
      const apply = (item: unknown): unknown => filter.call(this, item, ...given);
      return Array.isArray(value) ? value.map(apply) : apply(value);
    });
  }
  return liquid;
}

const PLAIN = createLiquid((value) => asText(value ?? ""));

const PROMPT = createLiquid((value) => promptText(value ?? ""));

export type Template<Value = string> = (scope: JsonObject) => Value;

function parse(liquid: Liquid, source: string): Parsed[] {
  try {
    return liquid.parse(source);
  } catch (error) {
    throw invalid(`The template cannot be read: ${messageOf(error)}.`);
  }
}

const exceeds = (error: unknown, limit: "template render" | "memory alloc") =>
  messageOf(error).startsWith(`${limit} limit exceeded`);

function rendering<T>(render: () => T): T {
  try {
    return render();
  } catch (error) {
    if (exceeds(error, "template render"))
      throw new TemplateLimitError(`takes more than ${RENDER_MS / 1000} s`);
    if (exceeds(error, "memory alloc"))
      throw new TemplateLimitError(
        `makes more than ${formatCount(MOST_MADE)} items or characters in its ranges and filters`,
      );
    if (!(error instanceof UndefinedVariableError))
      throw invalid(`The template failed: ${messageOf(error)}.`);
    throw new MissingFieldError((error.originalError as Error & { variableName: string }).variableName);
  }
}

/**
 * A value is inserted as it is, and never read as a template itself. A caller that writes values with its own `insert`
 * gets a list as a list, even through a filter of text.
 */
export function compileTemplate(source: string, insert?: Insert): Template {
  return compileWith(insert ? filteringEachItem(createLiquid(insert)) : PLAIN, source);
}

/** A template for a model, which is sent an attachment where the template inserts one. */
export function compilePrompt(source: string): Template {
  const render = compileWith(PROMPT, source);
  return (scope) =>
    render(mapAttachments(scope, (attachment) => ({ ...attachment, name: attachment.$file })));
}

function compileWith(liquid: Liquid, source: string): Template {
  const parsed = parse(liquid, source);
  function render(scope: JsonObject, memoryLimit?: number): string {
    try {
      return String(liquid.renderSync(parsed, { ...scope }, { memoryLimit }));
    } catch (error) {
      // Few templates come near the limit, so the scope is measured only then.
      if (memoryLimit || !exceeds(error, "memory alloc")) throw error;
      return render(
        scope,
        Math.min(MOST_CHARACTERS, MOST_MADE + MADE_FOR_EACH_GIVEN * stringifyJson(scope).length),
      );
    }
  }

  return (scope) => {
    const text = rendering(() => render(scope));
    if (text.length > MOST_CHARACTERS) throw new TemplateLimitError("gives more than 64 MiB of text");
    return text;
  };
}

/** The names that a template reads from its scope. */
export function variablesIn(source: string): string[] {
  return PLAIN.globalVariablesSync(parse(PLAIN, source));
}

const BRANCH_WORDS = new Map([
  ["if", "if"],
  ["elsif", "or if"],
  ["when", "if it is"],
  ["case", "depending on"],
  ["unless", "unless"],
  ["else", "otherwise"],
  ["for", "for each"],
]);

/** The template for a person to read, with what it would insert or decide named in brackets. */
export function templateInWords(source: string, nameOf: (variable: string) => string): string {
  const words = new Tokenizer(source).readTopLevelTokens().map((token) => {
    if (!(token instanceof TagToken))
      return TypeGuards.isOutputToken(token)
        ? `[${nameOf(token.content.replace(/\s*\|[^]*/, ""))}]`
        : token.getText();

    const opening = BRANCH_WORDS.get(token.name);
    if (opening) return `[${`${opening} ${token.args}`.trim()}:] `;
    return BRANCH_WORDS.has(token.name.replace(/^end/, "")) ? " [end]" : "";
  });
  return words.join("");
}

/** Like `compileTemplate`, but a template that is one variable and nothing else keeps that variable's type. */
export function compileValue(source: string): Template<Json> {
  const asTemplate = compileTemplate(source);
  const variable = /^\{\{([^{}|]+)\}\}$/.exec(source)?.[1];
  if (variable === undefined) return asTemplate;

  const serialized = compileTemplate(`{{ ${variable} | json }}`);
  return (scope) => parseTypedJson(serialized(scope));
}

/** JSON whose strings are templates. They fill in values, so no input can change the document's shape. */
export function compileDocument(document: Json): Template<Json> {
  if (typeof document === "string") return compileValue(document);
  if (Array.isArray(document)) {
    const items = document.map(compileDocument);
    return (scope) => items.map((item) => item(scope));
  }
  if (!isJsonObject(document)) return () => document;

  const entries = Object.entries(document).map(([key, value]) => [key, compileDocument(value)] as const);
  return (scope) => Object.fromEntries(entries.map(([key, value]) => [key, value(scope)]));
}

export const isTemplate = (value: unknown): value is string =>
  typeof value === "string" && /\{[{%]/.test(value);

/** A template that gives exactly this text. */
export const escapeTemplate = (text: string) => text.replace(/\{+[{%]/g, (opening) => `{{ "${opening}" }}`);
