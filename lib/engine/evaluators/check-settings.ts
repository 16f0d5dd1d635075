// A check's settings other than its value. Those that are text are templates too.
import { forField, invalid } from "@/lib/core/errors";
import type { AssertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { asText, isJsonObject, stringifyJson, type Json } from "@/lib/core/values/json";
import { isBlank } from "@/lib/files/table";
import { readDocument } from "../document";
import { compileDocument, compileValue, isTemplate } from "../template";
import { blankError, compileCheckTemplate, type Target } from "./check-templates";
import { scopeOf, type Sample } from "./sample";

type Render<Value> = (sample: Sample) => Value;

function compileTexts(sources: string[], target: Target): Render<string[]> {
  const renderers = sources.map((source): Render<Json[]> => {
    if (!isTemplate(source)) return () => [source];
    const render = compileCheckTemplate(source, target);
    return (sample) => render(sample).items.filter((item) => !isBlank(item));
  });

  return (sample) => {
    const items = renderers.flatMap((render) => render(sample));
    if (items.length === 0) throw blankError(sources[0] ?? "");
    if (items.some((item) => Array.isArray(item) || isJsonObject(item)))
      throw invalid("A setting must be a text or a list of texts, and this case gives it an object.");
    return items.map((item) => asText(item));
  };
}

function compilePatternSetting(source: string): Render<string> {
  const render = compileTexts([source], "pattern");
  return (sample) => {
    const patterns = render(sample);
    return patterns.length === 1 ? (patterns[0] ?? "") : patterns.map((item) => `(?:${item})`).join("|");
  };
}

function compilePathSetting(source: string): Render<string> {
  const render = compileTexts([source], "path");
  return (sample) => {
    const [path = "", ...others] = render(sample);
    if (others.length > 0) throw invalid("A path or a file takes one value, and this case gives it a list.");
    return path;
  };
}

function compileSchemaSetting(schema: Json): Render<string> {
  const isVariable = typeof schema === "string" && schema.trimStart().startsWith("{{");
  const render = isVariable ? compileValue(schema.trim()) : compileDocument(readDocument(schema));
  return (sample) => {
    const rendered = render(scopeOf(sample));
    if (isBlank(rendered)) throw blankError(asText(schema));
    return stringifyJson(readDocument(rendered));
  };
}

const COMPILERS = {
  extract: compilePatternSetting,
  pattern: compilePatternSetting,
  path: compilePathSetting,
  argument: compilePathSetting,
  file: compilePathSetting,
  allowedPrefixes: (sources: string[]) => compileTexts(sources, "text"),
  forbiddenPrefixes: (sources: string[]) => compileTexts(sources, "text"),
  schema: compileSchemaSetting,
};

interface CompiledSettings {
  /** The settings that are not templates. */
  fixed: AssertionConfig;
  /** Set if some settings are templates. It gives all the settings for one case. */
  render?: Render<AssertionConfig>;
}

export function compileSettings(config: AssertionConfig): CompiledSettings {
  const fields = (Object.keys(COMPILERS) as (keyof typeof COMPILERS)[]).filter((field) =>
    isTemplate(asText(config[field] ?? "")),
  );
  if (fields.length === 0) return { fixed: config };

  const renderers = new Map(
    fields.map((field) => [field, forField(field, () => COMPILERS[field](config[field] as never))]),
  );
  const withValues = (valueOf: (field: keyof typeof COMPILERS) => unknown) => ({
    ...config,
    ...Object.fromEntries(fields.map((field) => [field, valueOf(field)])),
  });
  return {
    fixed: withValues(() => undefined),
    render: (sample) => withValues((field) => renderers.get(field)?.(sample)),
  };
}
