import { posix } from "node:path";
import { forField } from "@/lib/core/errors";
import { asText, isJsonObject, scalarsIn, type Json } from "@/lib/core/json";
import { matchPath, parsePath } from "@/lib/core/json-path";
import { listOf, quote } from "@/lib/core/text";
import { compileMatcher } from "../check-pattern";
import { required } from "../sample";
import { exactForm } from "../text-forms";
import { isSameName, namesOf, type Check } from "./check";

/** Where a path or an address leads, once its dots are followed. */
function destinationOf(text: string): string {
  if (text.includes("://")) return URL.parse(text)?.href ?? text;
  return posix.normalize(text.replaceAll("\\", "/"));
}

/** Whether a text has one of the prefixes. A path that has been normalized no longer begins with `./`. */
function prefixTest(prefixes: string[], ignoreCase: boolean | undefined): (text: string) => boolean {
  const forms = prefixes
    .flatMap((prefix) => [prefix, prefix.replaceAll("\\", "/").replace(/^\.\/(?=.)/, "")])
    .map((prefix) => exactForm(prefix, ignoreCase));
  return (text) => forms.some((prefix) => exactForm(text, ignoreCase).startsWith(prefix));
}

/** Every call of the tools must keep to the rules, so an agent that never calls them passes. */
export const toolArguments: Check = ({
  argument = "",
  allowedPrefixes,
  forbiddenPrefixes,
  pattern,
  ignoreCase,
}) => {
  const path = forField("argument", () => parsePath(argument));
  const matches = pattern && forField("pattern", () => compileMatcher(pattern, ignoreCase));
  const isAllowed = allowedPrefixes && prefixTest(allowedPrefixes, ignoreCase);
  const isForbidden = forbiddenPrefixes && prefixTest(forbiddenPrefixes, ignoreCase);

  function breachBy(value: Json | undefined): string | undefined {
    if (value === undefined || value === null) return isAllowed || matches ? "is missing" : undefined;

    const text = asText(value).trim();
    // A path must keep to the rules also where its dots lead, or docs/../secrets would pass for docs/.
    const destination = destinationOf(text);
    const climbs = /(^|[/\\])(\.|%2e){2}([/\\]|$)/i.test(text);
    if (isAllowed && !(climbs ? [text, destination] : [text]).every(isAllowed))
      return `is ${quote(text)}, which has no allowed prefix`;
    // A forbidden folder is forbidden itself, too.
    if (isForbidden && [text, `${destination}/`].some(isForbidden))
      return `is ${quote(text)}, which has a forbidden prefix`;
    return matches && !matches(text) ? `is ${quote(text)}, which does not match the pattern` : undefined;
  }

  function breachIn(given: Json): string | undefined {
    const { values, isMisfit } = matchPath(given, path);
    if (isMisfit || !(isJsonObject(given) || Array.isArray(given))) return "cannot be read";
    return values
      .flatMap((value) => (value === undefined ? [value] : scalarsIn(value)))
      .map(breachBy)
      .find(Boolean);
  }

  return (wanted) => {
    const tools = namesOf(wanted);
    return (_, sample) => {
      const calls = required(sample, "toolCalls").filter(({ name }) =>
        tools.some((tool) => isSameName(name, tool, ignoreCase)),
      );
      for (const call of calls) {
        const breach = breachIn(call.arguments);
        if (breach) return { holds: false, fact: `In a call of ${call.name}, ${argument} ${breach}.` };
      }
      const names = listOf(tools);
      return {
        holds: true,
        fact: calls.length === 0 ? `It never calls ${names}.` : `Every call of ${names} keeps to the rules.`,
      };
    };
  };
};
