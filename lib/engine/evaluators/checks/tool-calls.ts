import { posix } from "node:path";
import { forField, invalid } from "@/lib/core/errors";
import { asText, isJsonObject, tryParseJson, valueAtPath, type Json } from "@/lib/core/json";
import { clip, quote } from "@/lib/core/text";
import { compilePattern } from "../../pattern";
import { required, type Sample } from "../sample";
import { comparable, hasInOrder, type Check } from "./check";

const namesIn = (sample: Sample) => required(sample, "toolCalls").map(({ name }) => name);

const describeCalls = (names: string[]) => (names.length === 0 ? "no tool" : clip(names.join(", "), 300));

export const toolCalled: Check = () => (wanted) => {
  const name = asText(wanted).trim();
  return (_, sample) => {
    const names = namesIn(sample);
    const holds = names.includes(name);
    return {
      holds,
      fact: holds ? `It calls ${name}.` : `It does not call ${name}. It calls ${describeCalls(names)}.`,
    };
  };
};

export const toolOrder: Check = () => (wanted) => {
  const list = typeof wanted === "string" ? (tryParseJson(wanted) ?? wanted.split(/[\s,]+/)) : wanted;
  const order = [list].flat().flatMap((name) => asText(name).trim() || []);
  if (order.length === 0) throw invalid("Name the tools, with commas between them.");

  return (_, sample) => {
    const names = namesIn(sample);
    return hasInOrder(names, order, `It calls ${describeCalls(names)}`);
  };
};

/** Every call of the tool must keep to the rules, so an agent that never calls it passes. */
export const toolArguments: Check = ({
  argument = "",
  allowedPrefixes,
  forbiddenPrefixes,
  pattern: source,
  ignoreCase,
}) => {
  const pattern =
    source === undefined ? undefined : forField("pattern", () => compilePattern(source, ignoreCase));

  function breachBy(value: Json | undefined): string | undefined {
    if (value === undefined || value === null) return allowedPrefixes || pattern ? "is missing" : undefined;

    const text = asText(value).trim();
    // A path must keep to the rules also where its dots lead, or docs/../secrets would pass for docs/.
    const readings = [text, text.includes("://") ? (URL.parse(text)?.href ?? text) : posix.normalize(text)];
    const starts = (prefixes: string[]) => (reading: string) =>
      prefixes.some((prefix) => comparable(reading, ignoreCase).startsWith(comparable(prefix, ignoreCase)));

    const climbs = /(^|\/)\.\.(\/|$)/.test(text);
    if (allowedPrefixes && !(climbs ? readings : [text]).every(starts(withNormalForms(allowedPrefixes))))
      return `is ${quote(text)}, which has no allowed prefix`;
    if (forbiddenPrefixes && readings.some(starts(withNormalForms(forbiddenPrefixes))))
      return `is ${quote(text)}, which has a forbidden prefix`;
    return pattern && !pattern.test(text) ? `is ${quote(text)}, which does not match the pattern` : undefined;
  }

  return (wanted) => (_, sample) => {
    const name = asText(wanted).trim();
    const calls = required(sample, "toolCalls").filter((call) => call.name === name);
    const breach = calls
      .flatMap((call) =>
        isJsonObject(call.arguments)
          ? [valueAtPath(call.arguments, argument)].flat().map(breachBy)
          : ["cannot be read"],
      )
      .find(Boolean);

    if (breach) return { holds: false, fact: `In a call of ${name}, ${argument} ${breach}.` };
    return {
      holds: true,
      fact: calls.length === 0 ? `It never calls ${name}.` : `Every call of ${name} keeps to the rules.`,
    };
  };
};

/** A path that has been normalized no longer begins with `./`. */
function withNormalForms(prefixes: string[]): string[] {
  return prefixes.flatMap((prefix) => [prefix, ...(/^\.\/./.test(prefix) ? [prefix.slice(2)] : [])]);
}
