import { distance } from "fastest-levenshtein";
import type { z } from "zod";
import { asText } from "@/lib/core/values/json";
import { childOf, optionsAt, optionsOf } from "@/lib/core/values/schema-parts";
import { clip, quote } from "@/lib/core/values/text";

export type Path = PropertyKey[];

/** For the parse whose issues go to `explain`. A schema's own message for a missing value still comes first. */
export const PARSE_OPTIONS: z.core.ParseContext<z.core.$ZodIssue> = {
  error: ({ input }) => (input === undefined ? "It is missing." : undefined),
};

export interface Mistake {
  path: Path;
  message: string;
}

/** A sentence that offers the nearest valid word or, where none is near, all of them. */
export function suggest(given: string, words: readonly string[]): string {
  if (words.length === 0) return "There is none.";
  const wanted = given.toLowerCase();
  const letters = (text: string) => [...text].sort().join("");
  // Between two equally near words, prefer the one with the same letters.
  const farness = (word: string) => distance(wanted, word) - (letters(word) === letters(wanted) ? 1.5 : 0);
  const distances = words.map((word) => farness(word.toLowerCase()));
  const least = distances.reduce((a, b) => Math.min(a, b));
  const word = quote(words[distances.indexOf(least)] ?? "");
  const isNear = least <= Math.max(2, given.length / 2);
  return isNear
    ? `Did you mean ${word}?`
    : `The nearest is ${word}${words.length > 1 ? `, of ${clip(words.join(", "), 300)}` : ""}.`;
}

/** The keys that the object at `path` may have. */
function keysAt(schema: z.ZodType, root: unknown, path: Path): string[] {
  let options = optionsOf(schema, root);
  let value = root;
  for (const key of path) [options, value] = [optionsAt(options, value, key), childOf(value, key)];
  return options.flatMap((option) => (option.type === "object" ? Object.keys(option.shape) : []));
}

/** Explains a schema's errors. Unknown keys come first, since a misspelt key is also reported as a missing one. */
export function explain(
  schema: z.ZodType,
  value: unknown,
  issues: readonly z.core.$ZodIssue[],
  prefix: Path = [],
): Mistake[] {
  const sorted = issues.toSorted(
    (a, b) => Number(b.code === "unrecognized_keys") - Number(a.code === "unrecognized_keys"),
  );

  return sorted.flatMap((issue): Mistake[] => {
    const path = [...prefix, ...issue.path];
    const given = path.reduce(childOf, value);
    const choose = (words: readonly unknown[]) => [
      {
        path,
        message:
          given === undefined
            ? `It is missing. Give one of ${words.join(", ")}.`
            : `${quote(asText(given))} is not known. ${suggest(asText(given), words.map(String))}`,
      },
    ];

    if (issue.code === "unrecognized_keys")
      return issue.keys.map((key) => ({
        path: [...path, key],
        message: `This key is not known. ${suggest(key, keysAt(schema, value, path))}`,
      }));
    if (issue.code === "invalid_value") return choose(issue.values);
    if (issue.code === "invalid_key") return [{ path, message: issue.issues[0]?.message ?? issue.message }];
    if (issue.code === "invalid_union") {
      if ("options" in issue && Array.isArray(issue.options)) return choose(issue.options);
      const meant = issue.errors.find(
        (branch) => !branch.some(({ code, path }) => code === "invalid_type" && path.length === 0),
      );
      if (meant) return explain(schema, value, meant, path);
    }
    return [{ path, message: issue.message }];
  });
}
