import { createHmac } from "node:crypto";
import { isDistinctive, type ErasureSubject } from "@/lib/core/erasure/schema";
import { isJsonObject, parseTypedJson, stringifyJson, type Json } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import type { Db } from "@/lib/platform/database/client";
import { randomToken } from "@/lib/platform/secrets";
import { storedForms } from "../traces/team-masks";
import { createTextMatcher, escapeRegExp } from "./text-matcher";

/** What one erasure does to single values. If it is not by text, it finds and redacts no text. */
export interface Eraser {
  teamId: string;
  subject: ErasureSubject;
  /** The user's or the session's id, also as a mask would have left it. */
  ownIds: string[];
  holds(value: string | Uint8Array): boolean;
  /** Replaces the text within a value that has to stay, such as a name. */
  redact(value: string): string;
  /** Also replaces the id of the user or the session. */
  redactId(value: string): string;
  /** Equal hashes stay equal, and confirm no guess once the salt is gone. */
  rehash(value: string): string;
  /** The ids of the team's review questions that are answered in words. */
  textQuestions: Set<string>;
  /** The traces or attempts that are being erased at the moment. */
  outputIds: Set<string>;
}

export async function createEraser(
  db: Db,
  teamId: string,
  subject: ErasureSubject = {},
  salt = randomToken(),
): Promise<Eraser> {
  const matcher = subject.text === undefined ? undefined : createTextMatcher(subject.text);
  const holds = matcher?.holds ?? (() => false);
  const rehash = (value: string) => createHmac("sha256", salt).update(value).digest("hex");
  // The tag keeps different names apart, and a name that is stored in several places the same. In
  // square brackets it would be a class of characters in a regular expression.
  const tagged = (value: string) => `(erased ${rehash(value).slice(0, 6)})`;

  function redact(value: string): string {
    if (!matcher || !holds(value)) return value;
    const rest = value.replace(matcher.pattern, tagged);
    return holds(rest) ? tagged(value) : rest;
  }

  const ownId = subject.userId ?? subject.sessionId;
  const ownIds = ownId === undefined ? [] : await storedForms(db, teamId, ownId);
  const idPattern = ownIds.length > 0 && new RegExp(ownIds.map(patternOfId).join("|"), "g");
  const questions = await db.scoreDefinition.findMany({
    where: { teamId, type: "text" },
    select: { id: true },
  });

  return {
    teamId,
    subject,
    ownIds,
    holds,
    redact,
    rehash,
    redactId: (value) => (idPattern ? value.replace(idPattern, tagged) : redact(value)),
    outputIds: new Set(),
    textQuestions: new Set(questions.map((question) => question.id)),
  };
}

/** Matches an id as a word of its own. A short one, such as 42, counts only in quotation marks. */
function patternOfId(ownId: string): string {
  const text = escapeRegExp(ownId);
  return isDistinctive(ownId) ? `(?<![\\w@.-])${text}(?![\\w@-]|\\.\\w)` : `(?<=“)${text}(?=”)`;
}

/** The settings that choose among Assay's own words. */
const FIXED_SETTINGS = new Set([
  "kind",
  "type",
  "check",
  "role",
  "operator",
  "source",
  "direction",
  "status",
]);

/** The settings that hold any JSON that users write, in which no key is one of Assay's. */
const FREE_SETTINGS = new Set([
  "body",
  "extraBody",
  "result",
  "arguments",
  "value",
  "input",
  "expected",
  "metadata",
]);

const isOwnWord = (key: string, value: string) => FIXED_SETTINGS.has(key) && /^[a-z][a-zA-Z_]*$/.test(value);

const isSettingName = (key: string) => /^[a-z][a-zA-Z]*$/.test(key);

/** Applies `redact` to the texts in JSON, but not to what gives it its shape: settings' names, kinds and row ids. */
export function redactJson(json: string, redact: (text: string) => string): string {
  function visit(value: Json, key: string, isFree: boolean): Json {
    if (typeof value === "string")
      return (!isFree && isOwnWord(key, value)) || id.safeParse(value).success ? value : redact(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, key, isFree));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        !isFree && isSettingName(name) ? name : String(visit(name, "", isFree)),
        visit(item, name, isFree || FREE_SETTINGS.has(name)),
      ]),
    );
  }

  const before = parseTypedJson(json);
  const after = stringifyJson(visit(before, "", false));
  return after === stringifyJson(before) ? json : after;
}
