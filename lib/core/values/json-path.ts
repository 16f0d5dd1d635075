// The one path language of checks, tool arguments and agents' replies.
import { invalid } from "../errors";
import { asText, isJsonObject, own, type Json } from "./json";
import { quote } from "./text";

type Step =
  { kind: "key"; key: string } | { kind: "every" } | { kind: "filter"; field: JsonPath; value: string };

export type JsonPath = Step[];

const QUOTED = String.raw`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"`;

/** A name without quotes holds nothing that other path languages take for an operator. */
const NAME = String.raw`(?:\\.|[^\\.[\]*|(){}=<>!?,'"])+`;

/** After a dot, a name can also be a column's heading, such as `Price (USD)`, but no call such as `length()`. */
const HEADING = String.raw`(?!['"])(?:\\.|(?<!\w)\(|\?(?![.[])|[^\\.[\]*|({}=<>?])+`;

const DOTTED = new RegExp(String.raw`^\.(\*|${QUOTED}|${HEADING})`, "s");
const BRACKETED = new RegExp(String.raw`^\.?\[((?:${QUOTED}|\\.|[^\\[\]'"])+)\]`, "s");
const BRACKETED_KEY = new RegExp(String.raw`^(?:\*|${QUOTED}|(?!-?\d*:)${NAME})$`, "s");
const FILTER = new RegExp(
  String.raw`^(${NAME}(?:\.${NAME})*)==? *(${QUOTED}|(?![=~'"])(?:\\.|(?!&&|\|\||,\s*\w+\s*=)[^\\*])+)$`,
  "s",
);

function unquoted(text: string): string {
  const inner = /^['"]/.test(text) ? text.slice(1, -1) : text;
  return inner.replace(/\\(.)/gs, "$1");
}

const keyStep = (text: string): Step =>
  text === "*" ? { kind: "every" } : { kind: "key", key: unquoted(text) };

function bracketStep(text: string): Step | undefined {
  if (BRACKETED_KEY.test(text)) return keyStep(text);
  const [, field, value] = FILTER.exec(text) ?? [];
  return field && value
    ? { kind: "filter", field: parsePath(field.trim()), value: unquoted(value) }
    : undefined;
}

/** Throws on a malformed path, since a path that finds nothing would pass many checks. */
export function parsePath(source: string): JsonPath {
  const steps: JsonPath = [];
  const relative = source.replace(/^\$(?=[.[]|$)|^\.$/, "");
  let rest = /^[^.[]/.test(relative) && !relative.startsWith("/") ? `.${relative}` : relative;

  while (rest) {
    const dotted = DOTTED.exec(rest);
    const [whole = "", text = ""] = dotted ?? BRACKETED.exec(rest) ?? [];
    const isPadded = text !== text.trim() && !text.endsWith("\\ ");
    const step = dotted ? !isPadded && keyStep(text) : bracketStep(isPadded ? text.trim() : text);
    if (!step)
      throw invalid(
        `The path ${quote(source)} cannot be read. Write it as items[0].name, items[-1], items[*].name, items[id=a] or ["a name"].`,
      );
    steps.push(step);
    rest = rest.slice(whole.length);
  }
  return steps;
}

/** Escapes a text so that it is literal inside a path or a glob. */
export function escapeSymbols(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "\\$&");
}

export interface PathMatches {
  /** One value for each place that the path leads to, or undefined where that place is empty. */
  values: (Json | undefined)[];
  /** Whether the path met the wrong kind of value, such as a list where it names a field. */
  isMisfit: boolean;
}

export function matchPath(root: Json, path: JsonPath): PathMatches {
  let isMisfit = false;

  function follow(value: Json | undefined, step: Step): (Json | undefined)[] {
    if (value === undefined || value === null) return [undefined];
    if (step.kind === "key" && isJsonObject(value)) return [own(value, step.key)];
    if (step.kind === "key" && Array.isArray(value) && /^-?\d+$/.test(step.key))
      return [value.at(Number(step.key))];

    const items = isJsonObject(value) ? Object.values(value) : value;
    if (step.kind === "key" || !Array.isArray(items)) {
      isMisfit = true;
      return [undefined];
    }
    return step.kind === "every" ? items : items.filter((item) => hasValue(item, step));
  }

  let values: PathMatches["values"] = [root];
  for (const step of path)
    values = values.length === 1 ? follow(values[0], step) : values.flatMap((value) => follow(value, step));
  return { values, isMisfit };
}

function hasValue(item: Json, { field, value }: Extract<Step, { kind: "filter" }>): boolean {
  return matchPath(item, field).values.some((found) => found !== undefined && asText(found) === value);
}

export const hasWildcard = (path: JsonPath) => path.some(({ kind }) => kind === "every");

/** Parsed paths are cached, since an agent has few and they are followed for every event of a stream. */
const parsedPaths = new Map<string, JsonPath>();

const MOST_PARSED = 1000;

/** The value at a path. A path with `[*]` gives a list, and so does one whose filter finds several. */
export function valueAtPath(root: Json, source: string): Json | undefined {
  if (parsedPaths.size >= MOST_PARSED) parsedPaths.clear();
  let path = parsedPaths.get(source);
  if (!path) parsedPaths.set(source, (path = parsePath(source)));

  const { values } = matchPath(root, path);
  if (values.length === 1 && !hasWildcard(path)) return values[0];
  const found = values.filter((value) => value !== undefined);
  if (found.length === 0 && values.length > 0) return undefined;
  return found.length > 1 || hasWildcard(path) ? found : found[0];
}

/** The value at a path as text, or the empty text if there is none. */
export const textAt = (value: Json, path: string) => asText(valueAtPath(value, path) ?? "");

export const listAt = (value: Json, path: string) => [valueAtPath(value, path) ?? []].flat();

export function isPath(source: string): boolean {
  try {
    return parsePath(source).length > 0;
  } catch {
    return false;
  }
}
