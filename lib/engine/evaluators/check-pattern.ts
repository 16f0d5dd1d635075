// The regular expressions that people write in checks.
import type { RE2JS } from "re2js";
import { caseFold } from "unicode-case-folding";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import { compilePattern } from "../pattern";
import { exactForm } from "./text-forms";

/** Whether a pattern is written like /oslo/i or /^a$/, which would look for the slashes themselves. */
function isBetweenSlashes(source: string): boolean {
  const [, flags = ""] = /^\/(?:\\.|[^\\/])+\/([gimsu]{1,5})$/.exec(source) ?? [];
  return (flags !== "" && new Set(flags).size === flags.length) || /^\/(?:\^.*|.*\$)\/$/.test(source);
}

/** Whether a pattern is really a list such as [Oslo, Christiania], which would match any one of its letters. */
function isMisreadList(source: string): boolean {
  const [, inner] = /^\[([^[\]^]*)\]$/.exec(source) ?? [];
  return inner !== undefined && /(?<!-)[\p{L}\p{N}]\p{L}['"]?, ?['"]?\p{L}{2}/u.test(inner);
}

function compile(given: string, ignoreCase: boolean): RE2JS {
  // Drop the unintended line end with which a YAML block ends.
  const source = given.normalize("NFC").replace(/(?<=.)\n$/, "");
  if (isBetweenSlashes(source))
    throw invalid(
      `Write the pattern ${quote(source)} without its slashes and flags. To look for a slash, begin with \\/.`,
    );
  if (isMisreadList(source))
    throw invalid(`${quote(source)} matches any one of its letters. For a list, put each item in quotes.`);
  if (source.includes("\b"))
    throw invalid(
      "The pattern holds a backspace, which is what \\b means between double quotes. Use single ones.",
    );
  return compilePattern(source, ignoreCase);
}

/** RE2 folds one letter to one letter. This spells out those that fold to several, such as ß. */
function expandCaseFold(letter: string): string {
  const folded = caseFold(letter);
  return folded.length > letter.length ? folded : letter;
}

const NOT_ASCII = /\P{ASCII}/gu;

const ESCAPE_CLASS_OR_LETTER = /\\.|\[(?:\\.|[^\]\\])*\]|(\P{ASCII})/gsu;

export function compileMatcher(source: string, ignoreCase = false): (text: string) => boolean {
  const pattern = compile(source, ignoreCase);
  const foldedSource = source.replace(ESCAPE_CLASS_OR_LETTER, (token, letter?: string) =>
    letter && expandCaseFold(letter) !== letter ? `(?:${expandCaseFold(letter)})` : token,
  );
  const foldedPattern = ignoreCase && foldedSource !== source ? compile(foldedSource, true) : pattern;

  function matches(text: string): boolean {
    if (pattern.test(text)) return true;
    const folded = ignoreCase ? text.replace(NOT_ASCII, expandCaseFold) : text;
    return (folded !== text || foldedPattern !== pattern) && foldedPattern.test(folded);
  }

  return (given) => {
    const text = given.normalize("NFC");
    // As in Python and Perl, `$` also matches before a last line end.
    return matches(text) || (source.includes("$") && /\n$/.test(text) && matches(text.replace(/\r?\n$/, "")));
  };
}

type Matcher = ReturnType<RE2JS["matcher"]>;

/** The first group that took part in the match, or with no groups the whole match. */
function capturedBy(matcher: Matcher): { text: string; leadIn: string } | undefined {
  const groups = Array.from({ length: matcher.groupCount() }, (_, index) => index + 1);
  const group = groups.length === 0 ? 0 : groups.find((index) => matcher.group(index) !== null);
  if (group === undefined) return undefined;

  const start = matcher.start(group);
  const leadIn = (matcher.group(0) ?? "").slice(0, start - matcher.start(0));
  return { text: matcher.group(group) ?? "", leadIn };
}

/** Gives what each match in a text captures, in order. */
export function compileExtractor(source: string, ignoreCase = false): (text: string) => string[] {
  const pattern = compile(source, ignoreCase);

  return (given) => {
    const whole = exactForm(given);
    const matcher = pattern.matcher(source.includes("$") ? whole.replace(/\n$/, "") : whole);
    const found: string[] = [];
    while (matcher.find()) {
      const captured = capturedBy(matcher);
      // Skip the empty match that `(.*)` also finds at the end of a text.
      if (!captured || (found.length > 0 && matcher.start(0) === matcher.end(0))) continue;
      // `Answer: (.*)` captures the rest of its line, which may hold a second answer.
      const { text, leadIn } = captured;
      found.push(...(/\p{L}{2}/u.test(leadIn) ? text.split(leadIn.trimStart()) : [text]));
    }
    return found;
  };
}
