import { RE2JS } from "re2js";
import { invalid, messageOf } from "@/lib/core/errors";

/** RE2 matches in time linear in the text, so no pattern can hold up the server. */
export function compilePattern(source: string, ignoreCase = false): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    throw invalid(
      `The pattern cannot be read (${messageOf(error)}). Look-around and back-references are not supported.`,
    );
  }
}

export function escapePattern(text: string): string {
  return RE2JS.quote(text);
}
