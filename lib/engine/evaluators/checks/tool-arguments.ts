import { posix } from "node:path";
import { forField } from "@/lib/core/errors";
import { asText, isJsonObject, scalarsIn, type Json } from "@/lib/core/values/json";
import { matchPath, parsePath } from "@/lib/core/values/json-path";
import { listOf, quote } from "@/lib/core/values/text";
import { commandLineOf } from "../activity";
import { compileMatcher } from "../check-pattern";
import { required } from "../sample";
import { KnownFiles } from "../shell/known-files";
import { readScript } from "../shell/read-script";
import { exactForm } from "../text-forms";
import { isSameName, namesOf, type Check } from "./check";

const SCRIPT_ARGUMENT = /^(?:command|cmd)$/i;

/** Coding agents name a file by its whole path, which begins with the scratch folder of their attempt. */
const WORKSPACE = /^\/(?:.*?\/)?assay-\w{6}\/workspace\//;

/** Resolves the `.` and `..` segments of a path or a URL. */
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

  const lastStep = path.at(-1);
  const isScript = lastStep?.kind === "key" && SCRIPT_ARGUMENT.test(lastStep.key);

  function breachOfPrefixes(text: string): string | undefined {
    // The resolved path must obey the rules too, or docs/../secrets would pass for docs/.
    const destination = destinationOf(text);
    const climbs = /(^|[/\\])(\.|%2e){2}([/\\]|$)/i.test(text);
    const inWorkspace = destination.replace(WORKSPACE, "");
    const isInside = inWorkspace !== destination && isAllowed?.(inWorkspace);

    if (isAllowed && !isInside && !(climbs ? [text, destination] : [text]).every(isAllowed))
      return "has no allowed prefix";
    // A forbidden prefix such as `secrets/` also forbids the folder itself.
    if (isForbidden && [text, `${destination}/`, `${inWorkspace}/`].some(isForbidden))
      return "has a forbidden prefix";
    return undefined;
  }

  /** Checks every command of a script, not only its first, and every spelling of a forbidden one. */
  function breachInScript(script: string): string | undefined {
    const hasSeveral = /[;&|\n`(]/.test(script);
    const { commands, unreadable } = readScript(script, new KnownFiles());
    if (hasSeveral && unreadable.size > 0) return "cannot be read as a script";

    for (const { argv, spellings } of commands) {
      const command = quote(argv.join(" "));
      const forms = [argv.join(" "), ...spellings];
      if (isAllowed && hasSeveral && !forms.some(isAllowed)) return `runs ${command}, with no allowed prefix`;
      if (isForbidden && forms.some(isForbidden)) return `runs ${command}, with a forbidden prefix`;
    }
    return undefined;
  }

  function breachBy(value: Json): string | undefined {
    const text = asText(value).trim();
    const isMatched = !matches || matches(text) || matches(text.replace(WORKSPACE, ""));
    const breach =
      breachOfPrefixes(text) ??
      (isScript && (isAllowed || isForbidden) ? breachInScript(text) : undefined) ??
      (isMatched ? undefined : "does not match the pattern");
    return breach && `is ${quote(text)}, which ${breach}`;
  }

  const textsIn = (value: Json) =>
    isScript && Array.isArray(value)
      ? [commandLineOf(value)]
      : scalarsIn(value).filter((item) => item !== null);

  function breachIn(given: Json): string | undefined {
    const { values, isMisfit } = matchPath(given, path);
    if (isMisfit || !(isJsonObject(given) || Array.isArray(given))) return "cannot be read";

    const found = values.filter((value) => value !== undefined && value !== null);
    if (found.length < values.length && (isAllowed || matches)) return "is missing";
    if (found.length > 0 || values.length === 0) return found.flatMap(textsIn).map(breachBy).find(Boolean);

    // The argument may be optional, but a breach under another argument's name must not pass.
    const other = scalarsIn(given).map(breachBy).find(Boolean);
    return other && `is missing, and another argument ${other}`;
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
