import { z } from "zod";
import { caseId } from "../dataset/schema";
import { hexTraceId } from "../production/filter";
import { id, line } from "../values/schemas";
import { listOf, plural } from "../values/text";
import { count, time } from "../web/api";
import { ERASED } from "./erased";

/** Where a person can occur, with the words for one and for several. */
export const PLACES = {
  traces: ["production trace", "production traces"],
  cases: ["case", "cases"],
  outputs: ["output", "outputs"],
  recordings: ["recorded output", "recorded outputs"],
  comments: ["reason or comment", "reasons and comments"],
  labels: ["label's text", "labels' texts"],
  drafts: ["draft", "drafts"],
  artifacts: ["artifact", "artifacts"],
  runnerLogs: ["runner's job or log", "runners' jobs and logs"],
  settings: ["name, note or setting", "names, notes and settings"],
  auditEntries: ["audit entry", "audit entries"],
} as const;

export type RecordKind = keyof typeof PLACES;

export type Counts = Record<RecordKind, number>;

export const PLACE_KEYS = Object.keys(PLACES) as RecordKind[];

export const NO_COUNTS = Object.fromEntries(PLACE_KEYS.map((place) => [place, 0])) as Counts;

export function describeCount(place: RecordKind, count: number): string {
  const [one, many] = PLACES[place];
  return plural(count, one, many);
}

/** Such as "3 production traces and 1 case". */
export function describeCounts(counts: Counts): string {
  const found = PLACE_KEYS.filter((place) => counts[place] > 0);
  return found.length > 0 ? listOf(found.map((place) => describeCount(place, counts[place]))) : "nothing";
}

export const SUBJECT_KINDS = {
  text: "text",
  userId: "user",
  sessionId: "session",
  traceIds: "trace ids",
  caseIds: "cases",
} as const;

export type SubjectKind = keyof typeof SUBJECT_KINDS;

export const SUBJECT_KEYS = Object.keys(SUBJECT_KINDS) as SubjectKind[];

/** A character of these scripts says as much as two letters, and a name may have only two. */
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** Whether a text is long enough to tell one person from the rest. */
export function isDistinctive(text: string): boolean {
  const characters = text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}]/gu) ?? [];
  const least = /\p{L}/u.test(text) ? 4 : 5;
  return characters.length + (text.match(WIDE)?.length ?? 0) >= least;
}

const searchedText = z
  .string("Enter a text.")
  .trim()
  .max(1000, "Use at most 1,000 characters.")
  .refine(isDistinctive, "That would match nearly everything. Give at least 4 letters, or 5 digits.")
  .refine((text) => !ERASED.includes(text.toLowerCase()), "That is how an erased text is marked.");

const MOST_IDS = 10_000;

const someOf = <Item extends z.ZodType>(item: Item, what: string) =>
  z.array(item).min(1, `Give at least one ${what}.`).max(MOST_IDS, "Give at most 10,000.");

/** Whom to erase. Give one field, or `datasetId` with `caseIds`. */
export const subjectFields = z.strictObject({
  text: searchedText.optional().describe("Found in any case, Unicode form or escaping."),
  userId: line("a user's id", 1000)
    .optional()
    .describe("The app's own id for a user, as its traces give it."),
  sessionId: line("a session's id", 1000).optional(),
  traceIds: someOf(hexTraceId, "trace id").optional(),
  datasetId: id.optional(),
  caseIds: someOf(caseId, "case id").optional().describe("Of that dataset, in any of its versions."),
});

export type ErasureSubject = z.output<typeof subjectFields>;

export const erasureInput = subjectFields.extend({
  dryRun: z.boolean().default(false).describe("Only counts, and changes nothing."),
});

export const erasureRecord = z.object({
  id,
  status: z
    .enum(["running", "done", "failed"])
    .describe("It fails only if the installation's secret is lost meanwhile."),
  dryRun: z.boolean(),
  by: z.enum(SUBJECT_KEYS),
  counts: z
    .object(Object.fromEntries(PLACE_KEYS.map((place) => [place, count])) as Record<RecordKind, typeof count>)
    .describe("All 0 until the search has ended."),
  createdAt: time,
  finishedAt: time.nullable(),
});
