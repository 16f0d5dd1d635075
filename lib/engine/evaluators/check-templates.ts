// The templates in a check's value and settings. A case's list of accepted answers gives one result for each.
import { invalid } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import { asText, tryParseTypedJson, type Json } from "@/lib/core/values/json";
import { escapeSymbols } from "@/lib/core/values/json-path";
import { isBlank } from "@/lib/files/table";
import { escapePattern } from "../pattern";
import { compileTemplate, compileValue, MissingFieldError, variablesIn } from "../template";
import { scopeOf, type Sample } from "./sample";

/** One item of a list as Python prints it, and what follows it. */
const PYTHON_ITEM = /\s*(?:'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([-+\w.]+))(?:\s*,)?/gsy;

function pythonText(literal: string): Json {
  const escaped = literal.replace(/\\.|"/gs, (mark) => ({ '"': '\\"', "\\'": "'" })[mark] ?? mark);
  return tryParseTypedJson(`"${escaped}"`) ?? literal;
}

function pythonScalar(word: string): Json | undefined {
  if (word === "None" || word === "nan") return null;
  return word === "True" || word === "False" ? word : tryParseTypedJson(word);
}

/** Parses a list as pandas and NumPy save it in a cell: ['a', 'b', None] and ['a' 'b']. */
function pythonList(text: string): Json[] | undefined {
  const matches = [...text.slice(1).matchAll(PYTHON_ITEM)];
  const rest = text.slice(1 + sum(matches.map(([whole]) => whole.length)));
  const items = matches.map(([, single, double, word = ""]) => {
    const literal = single ?? double;
    return literal === undefined ? pythonScalar(word) : pythonText(literal);
  });
  return rest.trim() === "]" && items.every((item) => item !== undefined) ? items : undefined;
}

/** What the items of a list stand for. In free text, [1] is a citation and [1, 2] may be a program's answer. */
export type ItemKind = "text" | "pattern" | "token";

/** The value as a list, if it is one or spells one, as in a spreadsheet's cell. */
function listIn(value: Json, kind: ItemKind): Json[] | undefined {
  if (Array.isArray(value)) return value;
  const text = typeof value === "string" ? value.trim() : "";
  if (!text.startsWith("[")) return undefined;

  const list = tryParseTypedJson(text) ?? pythonList(text);
  if (!Array.isArray(list)) return undefined;
  return kind === "token" || list.some((item) => typeof item === "string") ? list : undefined;
}

/** What a template gives for one case. */
export interface Rendered {
  whole: Json;
  /** The value alone, or one for each item of the list that it holds. */
  items: Json[];
}

export function renderedAs(whole: Json, kind: ItemKind): Rendered {
  return { whole, items: listIn(whole, kind) ?? [whole] };
}

const ESCAPES = { text: String, token: String, pattern: escapePattern, path: escapeSymbols };

export type Target = keyof typeof ESCAPES;

/** The error for a template that gave nothing. A blank cell must not be a free pass, so its case is skipped. */
export function blankError(source: string): MissingFieldError {
  const variable = /^\{\{([^{}|]+)\}\}$/.exec(source.trim())?.[1];
  return new MissingFieldError(variable?.trim() ?? variablesIn(source)[0] ?? source);
}

/** One variable alone is the value itself. Inside a longer pattern or path it stands only for its own text. */
export function compileCheckTemplate(source: string, target: Target): (sample: Sample) => Rendered {
  const kind = target === "path" ? "pattern" : target;
  if (/^\{\{[^{}]+\}\}$/.test(source.trim())) {
    const render = source.includes("|")
      ? compileTemplate(source.trim(), (value) => asText(value ?? ""))
      : compileValue(source.trim());
    return (sample) => renderedAs(render(scopeOf(sample)), kind);
  }

  let insert = (value: Json) => value;
  const template = compileTemplate(source, (value) => ESCAPES[target](asText(insert(value) ?? "")));
  function renderWith(sample: Sample, choose: typeof insert): string {
    insert = choose;
    return template(scopeOf(sample));
  }

  return (sample) => {
    const inserted: Json[] = [];
    const whole = renderWith(sample, (value) => (inserted.push(value), value));
    const [list, ...others] = inserted.map((value) => listIn(value, kind)).filter((items) => !!items);
    if (others.some((other) => asText(other) !== asText(list)))
      throw invalid("The template holds two different lists. Make a check for each.");
    if (!list) return { whole, items: inserted.length > 0 && inserted.every(isBlank) ? [] : [whole] };

    const items = list
      .filter((item) => !isBlank(item))
      .map((item) => renderWith(sample, (value) => (listIn(value, kind) ? item : value)));
    return { whole, items };
  };
}
