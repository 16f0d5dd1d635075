// What each of a test's assertions becomes: a check, a point for the judge, a text to be like, or a piece of code.
import { asText, isJsonObject, own, type Json, type JsonObject } from "@/lib/core/values/json";
import { compilePattern } from "@/lib/engine/pattern";
import { escapeTemplate } from "@/lib/engine/template";
import { parseYaml } from "@/lib/files/yaml";
import { inlineFunction, type Script } from "./scripts";
import { CODE_PATH, isFileName, UnsupportedError, readTextFile, Setting } from "./setting";
import { fillIn } from "./templates";
import type { ImportContext, Test } from "./tests";

export type Graded = { source: Setting } & (
  | { checks: JsonObject[] }
  | { point: string; provider: Setting }
  | { like: string; threshold: number; provider: Setting }
  | { script: Script }
);

interface Given {
  value: Json | undefined;
  threshold?: number;
}

/** `checks` must all hold. `code` is the same as a JavaScript expression, for where the checks will not do. */
type Forms = { checks?: JsonObject[]; code?: string };

const quoted = (value: unknown) => JSON.stringify(value);

/** A brace is written by its code, or two of them would begin a template. */
const asPattern = (text: string) =>
  text
    .replace(/[\\^.*+?()[\]}|]/g, "\\$&")
    .replaceAll("$", "\\x24")
    .replaceAll("{", "\\x7b")
    .replaceAll("\n", "\\n");

/** Assay's `$` also matches before a last line end, and JavaScript's does not. */
const withExactEnd = (pattern: string) =>
  pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\$/g, (token) =>
    token === "$" ? "\\z" : token.replace(/\\.|\$/g, (item) => (item.endsWith("$") ? "\\x24" : item)),
  );

function textOf(value: Json | undefined): string {
  if (value === undefined || value === null || value === "" || typeof value === "object")
    throw new UnsupportedError("It needs a text as its value.");
  return String(value);
}

function textsOf(value: Json | undefined): string[] {
  return (
    Array.isArray(value)
      ? value
      : textOf(value)
          .split(",")
          .map((item) => item.trim())
  ).map(textOf);
}

function thresholdOf({ threshold }: Given): number {
  if (threshold === undefined) throw new UnsupportedError("It needs a threshold.");
  return threshold;
}

/** Assay's `contains` takes a curly quote for a straight one and the like, so any text with those is a pattern. */
function containing(texts: string[], ignoreCase: boolean): JsonObject {
  const isPlain = texts.every((text) => /^[\p{L}\p{N}][\p{L}\p{N} ,:;!?%]*$/u.test(text));
  const value = isPlain ? (texts.length === 1 ? (texts[0] ?? "") : texts) : texts.map(asPattern).join("|");
  return { check: isPlain ? "contains" : "regex", value, ...(ignoreCase && { ignoreCase }) };
}

const contains =
  (ignoreCase: boolean, method?: "some" | "every") =>
  ({ value }: Given): Forms => {
    const texts = method ? textsOf(value) : [textOf(value)];
    const lower = ignoreCase ? ".toLowerCase()" : "";
    return {
      checks:
        method === "every"
          ? texts.map((text) => containing([text], ignoreCase))
          : [containing(texts, ignoreCase)],
      code: `${quoted(texts)}.${method ?? "some"}((text) => asText(output)${lower}.includes(text${lower}))`,
    };
  };

function schemaOf(value: Json | undefined): JsonObject {
  if (value === undefined || value === null) return {};
  return { schema: typeof value === "string" ? parseYaml(value).value : value };
}

function isPattern(source: string): boolean {
  try {
    return !!compilePattern(source);
  } catch {
    return false;
  }
}

const TYPES: Record<string, (given: Given) => Forms> = {
  equals({ value = null }) {
    if (typeof value !== "object")
      return {
        checks: [{ check: "regex", value: `^${asPattern(String(value))}\\z` }],
        code: `asText(output) === ${quoted(String(value))}`,
      };
    return { code: `isDeepStrictEqual(jsonIn(output), ${quoted(value)})` };
  },
  contains: contains(false),
  "contains-any": contains(false, "some"),
  "contains-all": contains(false, "every"),
  icontains: contains(true),
  "icontains-any": contains(true, "some"),
  "icontains-all": contains(true, "every"),
  "starts-with": ({ value }) => ({
    checks: [{ check: "regex", value: `^${asPattern(textOf(value))}` }],
    code: `asText(output).startsWith(${quoted(textOf(value))})`,
  }),
  regex: ({ value }) => ({
    checks: isPattern(textOf(value))
      ? [{ check: "regex", value: escapeTemplate(withExactEnd(textOf(value))) }]
      : undefined,
    code: `new RegExp(${quoted(textOf(value))}).test(asText(output))`,
  }),
  "is-json": ({ value }) => ({
    checks: [{ check: "json", ...schemaOf(value) }],
    code: value ? undefined : "jsonIn(output) !== undefined",
  }),
  "contains-json": ({ value }) => ({ checks: [{ check: "containsJson", ...schemaOf(value) }] }),
  latency: (given) => ({ checks: [{ check: "latency", value: thresholdOf(given) }] }),
  cost: (given) => ({ checks: [{ check: "cost", value: thresholdOf(given) }] }),
  levenshtein: ({ value, threshold = 5 }) => ({
    code: `editDistance(asText(output), ${quoted(textOf(value))}) <= ${threshold}`,
  }),
  "word-count"({ value }) {
    const { min = 0, max = Infinity } = isJsonObject(value) ? value : { min: value, max: value };
    return { code: `wordCount(output) >= ${Number(min)} && wordCount(output) <= ${Number(max)}` };
  },
};

const asItIs = (criterion: string) => criterion;

const agreeing = (reference: string) =>
  `Its facts do not contradict this reference, though it may say more or less: ${reference}`;

const POINTS: Record<string, (value: string) => string> = {
  "llm-rubric": asItIs,
  "model-graded-closedqa": asItIs,
  factuality: agreeing,
  "model-graded-factuality": agreeing,
};

const LONGEST_POINT = 2000;

function valueOf(assertion: Setting, { variables }: Test, { root }: ImportContext): Json | undefined {
  const setting = assertion.get("value");
  const fill = (item: Json): Json => {
    if (typeof item !== "string") return item;
    if (!isFileName(item)) return fillIn(item, variables);
    const file = setting.resolve(item, root);
    if (CODE_PATH.test(file)) throw new UnsupportedError("A value that code makes has no equal.");
    return /\.(?:json|ya?ml)$/i.test(file) ? (Setting.read(file).value ?? null) : readTextFile(file).trim();
  };
  const { value } = setting;
  return value === undefined ? undefined : Array.isArray(value) ? value.map(fill) : fill(value);
}

function scriptOf(
  language: Script["language"],
  assertion: Setting,
  test: Test,
  { root }: ImportContext,
): Script {
  const given = textOf(assertion.get("value").value);
  const [, file, name] = (isFileName(given) && CODE_PATH.exec(given)) || [];
  const path = file && assertion.resolve(file, root);
  const code = path ? readTextFile(path) : fillIn(given, test.variables);
  const [unknown] =
    /\bcontext(?:\??\.(?:get\(["'])?|\[["'])(?:prompt|provider\w*|logProbs|trace|metadata)\b/.exec(code) ??
    [];
  if (unknown)
    throw new UnsupportedError(`Its code reads ${unknown}, and gets only vars, config and test here.`);
  return { language, ...(path ? { file: path, name } : { code }), config: assertion.get("config").value };
}

function convert(source: Setting, test: Test, reading: ImportContext): Graded[] {
  const [, not, type = ""] = /^(not-)?(.*)$/.exec(source.get("type").text ?? "") ?? [];
  const threshold = source.get("threshold").isGiven ? Number(source.get("threshold").value) : undefined;
  // With no weight it only reports, and the test passes whatever it finds.
  if (source.get("weight").value === 0) return [];
  if (type === "assert-set" && !not && threshold === undefined)
    return source.get("assert").items.flatMap((item) => convertAssertion(item, test, reading));

  const transforms = [test.option("transform"), source.get("transform")].flatMap(({ text }) => text ?? []);
  if (transforms.some(isFileName))
    throw new UnsupportedError("A transform in a file has no equal. Write it inline.");
  function asScript(script: Script): Graded[] {
    // Code that cannot be read is refused here, with its line, since it would stop the whole file from loading.
    const own = script.language === "javascript" && script.code !== undefined ? [script.code] : [];
    for (const code of [...transforms, ...own]) inlineFunction(code);
    return [{ source, script: { ...script, transforms, not: !!not } }];
  }
  const isJavaScript = type === "javascript";
  const formsOf = own(TYPES, type);
  const pointOf = own(POINTS, type);
  if (!formsOf && !pointOf && !["javascript", "python", "similar"].includes(type))
    throw new UnsupportedError(
      `The assertion ${source.get("type").text ?? "with no type"}${type === "assert-set" ? " with a threshold" : ""} has no equal.`,
    );
  reading.findings.allowOnly(
    source,
    ["type", "value", "threshold", "weight", "metric", "transform", "provider", "config"],
    "An assertion's",
  );
  if (isJavaScript || (type === "python" && transforms.length === 0))
    return asScript({
      ...scriptOf(isJavaScript ? "javascript" : "python", source, test, reading),
      threshold,
    });

  const value = valueOf(source, test, reading);
  const { checks, code } = formsOf?.({ value, threshold }) ?? {};
  const isAboutText = type !== "latency" && type !== "cost";
  // Several checks cannot be turned round together.
  if (checks && (transforms.length === 0 || !isAboutText) && (!not || checks.length === 1))
    return [{ source, checks: checks.map((check) => (not ? { ...check, not: true } : check)) }];
  if (code) return asScript({ language: "javascript", code });
  if (transforms.length > 0) throw new UnsupportedError(`${type} cannot be given a transformed output.`);

  const provider = source.get("provider").isGiven ? source.get("provider") : test.option("provider");
  if (!pointOf) {
    if (not || Array.isArray(value))
      throw new UnsupportedError("Similarity is to one text, and passes only above its threshold.");
    return [{ source, like: textOf(value), threshold: threshold ?? 0.75, provider }];
  }
  const point = `${not ? "This is not so: " : ""}${pointOf(asText(value ?? "").trim())}`;
  if (threshold !== undefined)
    throw new UnsupportedError(
      `A threshold on ${type} has no equal. Give the suite a judge with that rubric and a passAt.`,
    );
  if (!value || point.length > LONGEST_POINT)
    throw new UnsupportedError(
      "Its rubric must have from 1 to 2,000 characters. Give the suite a judge with it.",
    );
  return [{ source, point, provider }];
}

export const convertAssertion = (source: Setting, test: Test, reading: ImportContext): Graded[] =>
  reading.findings.attempt(source, () => convert(source, test, reading)) ?? [];
