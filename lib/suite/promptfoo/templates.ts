// Turns promptfoo's Nunjucks templates into Liquid. Whatever would not mean the same is refused.
import { AppError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { compileTemplate } from "@/lib/engine/template";
import { UnsupportedError } from "./setting";

const TEXT = String.raw`"[^"]*"|'[^']*'`;

const OPERAND = String.raw`${TEXT}|-?\d+(?:\.\d+)?|[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*|\[(?:\d+|${TEXT})\])*`;

const whole = (source: string) => new RegExp(`^(?:${source})$`, "u");

const FILTER = new RegExp(String.raw`\s*\|\s*(\w+)(?:\(\s*((?:(?:${OPERAND})\s*,?\s*)*)\))?`, "uy");

const FILTERS = new Map(
  Object.entries({
    upper: "upcase",
    lower: "downcase",
    trim: "strip",
    capitalize: "capitalize",
    replace: "replace",
    length: "size",
    first: "first",
    last: "last",
    join: "join",
    dump: "json",
    safe: "",
  }),
);

const cannot = (source: string) =>
  new UnsupportedError(`The template's ${source.trim()} has no equal in Liquid.`);

function operand(given: string): string {
  const source = given.trim();
  if (!whole(OPERAND).test(source)) throw cannot(source);
  if (/^(?:env\b|_conversation\b|__)/.test(source))
    throw new UnsupportedError(`A template cannot read ${source}.`);
  if (/^["']/.test(source)) return source;
  // To Liquid, these names are values of its own.
  if (/^(?:empty|blank|nil)\b/.test(source)) return source.replace(/^\w+/, '["$&"]');
  return source
    .replace(/^none$/, "nil")
    .replace(/^loop\./, "forloop.")
    .replace(/(?<!^forloop)\.length$/, ".size");
}

/** What is known of the values that a template will be given. */
export interface Variables {
  mayBeMissing(variable: string): boolean;
  mayBeList(variable: string): boolean;
}

const UNKNOWN: Variables = { mayBeMissing: () => false, mayBeList: () => false };

/** Nunjucks gives nothing for a variable that is not there, where Liquid is set to refuse it. */
function value(source: string, { mayBeMissing, mayBeList }: Variables): string {
  const [first = ""] = new RegExp(String.raw`^\s*(?:${OPERAND})`, "u").exec(source) ?? [];
  const parts = [operand(first || source)];
  for (let end = first.length; source.slice(end).trim() !== ""; end = FILTER.lastIndex) {
    FILTER.lastIndex = end;
    const [, name = "", given = ""] = FILTER.exec(source) ?? [];
    const filter = FILTERS.get(name);
    if (filter === undefined) throw cannot(source);
    const listed = (given.match(new RegExp(OPERAND, "gu")) ?? (name === "join" ? ['""'] : [])).map(operand);
    if (filter) parts.push(listed.length > 0 ? `${filter}: ${listed.join(", ")}` : filter);
  }
  const [variable = ""] = parts;
  // Nunjucks puts commas between a list's items. promptfoo has made JSON of a whole variable by then, as Liquid does.
  if (parts.length === 1 && /[.[]/.test(variable) && mayBeList(variable)) parts.push('join: ","');
  if (mayBeMissing(variable)) parts.splice(1, 0, 'default: "", allow_false: true');
  return parts.join(" | ");
}

const COMPARISON = whole(String.raw`(${OPERAND})\s*(===?|!==?|<=?|>=?|(?<= )in(?= ))\s*(${OPERAND})`);

/** Tests that are all joined by one word. */
type Clause = { tests: string[]; joint?: "and" | "or" };

/** `==` takes 5 and "5" for equal in Nunjucks, and every value from a CSV file is text. */
function comparison(left: string, sign: string, right: string): Clause {
  const test = (a: string, b: string) => `${a} ${sign.slice(0, 2)} ${b}`;
  const inOtherType = (text: string) =>
    text.replace(/^(["']?)(-?\d+(?:\.\d+)?)\1$/, (_, quote, number) => (quote ? number : `"${number}"`));
  const other =
    inOtherType(right) === right ? test(inOtherType(left), right) : test(left, inOtherType(right));
  if (!["==", "!="].includes(sign) || other === test(left, right)) return { tests: [test(left, right)] };
  return { tests: [test(left, right), other], joint: sign === "==" ? "or" : "and" };
}

/** Liquid takes "" and 0 for true. */
function clauseOf(source: string): Clause {
  const [, left = "", sign, right = ""] = COMPARISON.exec(source) ?? [];
  if (sign === "in") return { tests: [`${operand(right)} contains ${operand(left)}`] };
  if (sign) return comparison(operand(left), sign, operand(right));

  const name = operand(source.replace(/^not /, ""));
  return source.startsWith("not ")
    ? { tests: ["nil", "false", '""', "0"].map((empty) => `${name} == ${empty}`), joint: "or" }
    : { tests: [name, `${name} != ""`, `${name} != 0`], joint: "and" };
}

/** Liquid has no brackets, and groups from the right. So only the last clause can have another joint within it. */
function condition(source: string): string {
  const pieces = source.trim().split(new RegExp(String.raw`\s+(and|or)\s+(?=(?:[^"']|${TEXT})*$)`));
  const [outer, ...mixed] = new Set(pieces.filter((_, index) => index % 2 === 1));
  const clauses = pieces.filter((_, index) => index % 2 === 0).map(clauseOf);
  const nested = clauses.filter(({ joint = outer }) => joint !== outer);
  if (mixed.length > 0 || nested.length > 1) throw cannot(source);

  return [...clauses.filter((clause) => !nested.includes(clause)), ...nested]
    .map(({ tests, joint }) => tests.join(` ${joint} `))
    .join(` ${outer} `);
}

const DEFAULT = whole(String.raw`\s*(${OPERAND})\s*\|\s*default\(\s*(${OPERAND})\s*(,\s*true\s*)?\)([^]*)`);

/** Liquid's own `default` would also replace false and "". */
function output(source: string, variables: Variables, [open, close]: [string, string]): string {
  const [, name, fallback, ifFalsy, rest = ""] = DEFAULT.exec(source) ?? [];
  if (!name) return `{{${open && "- "}${value(source, variables)}${close && " -"}}}`;

  const isGiven = ifFalsy ? condition(name) : `${operand(name)} != nil`;
  const [own, other] = [name, fallback].map((first) =>
    value(first + rest, { ...variables, mayBeMissing: () => false }),
  );
  return `{%${open} if ${isGiven} %}{{${own}}}{% else %}{{${other}}}{% endif ${close}%}`;
}

function tag(source: string): string {
  const [, name = "", rest = ""] = /^\s*(\w+)\s*([^]*?)\s*$/.exec(source) ?? [];
  if (["else", "endif", "endfor"].includes(name)) return name;
  if (name === "if" || name === "elif") return `${name === "if" ? "if" : "elsif"} ${condition(rest)}`;

  const [, variable, word, given = ""] = /^(\w+)\s*(=|in\s)\s*([^]+)$/.exec(rest) ?? [];
  if (name === "for" && word && word !== "=") return `for ${variable} in ${operand(given)}`;
  if (name === "set" && word === "=") return `assign ${variable} = ${value(given, UNKNOWN)}`;
  throw cannot(`{% ${source.trim()} %}`);
}

const PIECE =
  /\{%-?\s*raw\s*-?%\}[^]*?\{%-?\s*endraw\s*-?%\}|\{#[^]*?#\}|\{\{(-?)([^]*?)(-?)\}\}|\{%(-?)([^]*?)(-?)%\}/g;

export function toLiquid(source: string, variables: Variables): string {
  const liquid = source.replace(
    PIECE,
    (piece, open, shown?: string, close = "", ...[opening, statement, closing]: string[]) => {
      if (shown !== undefined) return output(shown, variables, [open, close]);
      if (statement !== undefined) return `{%${opening} ${tag(statement)} ${closing}%}`;
      return piece.startsWith("{#") ? "" : piece;
    },
  );
  readable(() => compileTemplate(liquid));
  return liquid;
}

function readable<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof AppError ? new UnsupportedError(error.message) : error;
  }
}

/** Fills a Nunjucks template in now, with one test's variables. */
export function fillIn(source: string, variables: JsonObject): string {
  if (!/\{[{%#]/.test(source)) return source;
  const mayBeList = (variable: string) => Array.isArray(valueAtPath(variables, variable));
  return readable(() =>
    compileTemplate(toLiquid(source, { mayBeMissing: () => true, mayBeList }))(variables),
  );
}
