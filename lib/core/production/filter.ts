// Which production traces someone means. A filter is flat, so it is the same in an address, a query and JSON.
import { z } from "zod";
import { invalid, parseInput } from "../errors";
import { queryValue } from "../values/query-value";
import { id, integerBetween, numberBetween } from "../values/schemas";
import { DAY_MS, HOUR_MS } from "../values/time";
import { areScoreConditions } from "./score-condition";

/** The id that OpenTelemetry gave a trace, which the API and addresses show. */
export const hexTraceId = z
  .string()
  .regex(/^[\da-fA-F]{32}$/, "A trace's id is 32 hexadecimal digits.")
  .toLowerCase();

export const FEEDBACK_KINDS = {
  negative: "Negative feedback",
  positive: "Positive feedback",
  any: "Any feedback",
  none: "No feedback",
} as const;

/** The fields that hold one exact text. */
export const TEXT_FIELDS = {
  service: "Service",
  version: "Version",
  environment: "Environment",
  userId: "User",
  sessionId: "Session",
  tool: "Tool",
} as const;

export type TextField = keyof typeof TEXT_FIELDS;

export const TIME_UNITS = { m: ["minute", 60_000], h: ["hour", HOUR_MS], d: ["day", DAY_MS] } as const;

const exactText = z.string().min(1, "Give a value, or leave this out.").max(2000).optional();

const NOT_A_TIME = "Give a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z.";

const moment = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], NOT_A_TIME)
  .refine((text) => Date.parse(text) >= 0 && Date.parse(text) < Date.UTC(9999, 0), NOT_A_TIME)
  .optional();

const latency = integerBetween(0, 2 ** 31 - 1).optional();

const cost = numberBetween(0, 1_000_000).optional();

const fields = z.strictObject({
  search: z
    .string()
    .max(200, "Use at most 200 characters.")
    .optional()
    .describe("Words that the question or the answer has, in any case. Put a phrase in double quotes."),
  last: z
    .string()
    .regex(/^[1-9]\d{0,3}[mhd]$/, "Give minutes, hours or days, such as 15m, 24h or 7d.")
    .optional()
    .describe("Started within this time, such as `15m`, `24h` or `7d`."),
  from: moment.describe("Started at this time or later. A date means its start, in UTC."),
  to: moment.describe("Started before this time. A date means its end, in UTC."),
  service: exactText,
  version: exactText,
  environment: exactText,
  userId: exactText,
  sessionId: exactText,
  tool: exactText.describe("Called the tool of this name."),
  hasError: z.boolean("Give true or false.").optional(),
  minLatencyMs: latency,
  maxLatencyMs: latency,
  minCostUsd: cost,
  maxCostUsd: cost,
  feedback: z
    .enum(Object.keys(FEEDBACK_KINDS) as (keyof typeof FEEDBACK_KINDS)[])
    .optional()
    .describe("What users said of it, under any name."),
  score: z
    .string()
    .max(1000)
    .refine(
      areScoreConditions,
      "Give a series' id, a colon, and pass, fail, errored, graded, missing, =CHOICE or MIN..MAX.",
    )
    .optional()
    .describe(
      "`SERIES_ID:` and `pass`, `fail`, `errored`, `graded`, `missing`, `=CHOICE` or `MIN..MAX`. Join several with commas.",
    ),
  importId: id.optional().describe("Came from this imported file."),
});

export type TraceFilter = z.output<typeof fields>;

export const FILTER_KEYS = Object.keys(fields.shape) as (keyof TraceFilter)[];

/** In ms. `from` is included and `to` is not. */
export function timeRangeOf({ last, from, to }: TraceFilter, now = Date.now()) {
  const starts = [
    ...(last ? [now - parseInt(last) * TIME_UNITS[last.slice(-1) as keyof typeof TIME_UNITS][1]] : []),
    ...(from ? [Date.parse(from)] : []),
  ];
  return {
    from: starts.length > 0 ? Math.max(...starts) : undefined,
    to: to ? Date.parse(to) + (to.includes("T") ? 0 : DAY_MS) : undefined,
  };
}

/** A trace must meet every part. Add fields with `safeExtend`. */
export const traceFilterSchema = fields.superRefine((filter, context) => {
  const refuse = (field: keyof TraceFilter, message: string) =>
    context.addIssue({ code: "custom", path: [field], message });
  const { from = -Infinity, to = Infinity } = timeRangeOf({ from: filter.from, to: filter.to });

  if (from >= to) refuse("to", "The end must come after the start.");
  if ((filter.minLatencyMs ?? 0) > (filter.maxLatencyMs ?? Infinity))
    refuse("maxLatencyMs", "The most is less than the least.");
  if ((filter.minCostUsd ?? 0) > (filter.maxCostUsd ?? Infinity))
    refuse("maxCostUsd", "The most is less than the least.");
});

/** A place in a list of traces or sessions. */
export const pageCursor = z
  .string()
  .regex(
    /^-?\d{1,14}_-?\d{1,14}_[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/,
    "Pass a `nextCursor` as it was given.",
  );

export const MAX_TICKED_TRACES = 1000;

export const traceSelectionSchema = z.union([
  z.strictObject({ traceIds: z.array(hexTraceId).min(1, "Select a trace.").max(MAX_TICKED_TRACES) }),
  z.strictObject({
    filter: traceFilterSchema,
    sampleSize: integerBetween(1, 1_000_000).optional().describe("Takes this many of them, at random."),
  }),
]);

export type TraceSelection = z.output<typeof traceSelectionSchema>;

/** The filter as the query of an address, without the question mark. */
export function filterToQuery(filter: TraceFilter): string {
  const given = FILTER_KEYS.flatMap((key) => {
    const value = filter[key];
    return value === undefined || value === "" ? [] : [[key, String(value)]];
  });
  return new URLSearchParams(given).toString();
}

/** Reads the filter in an address, and refuses what it does not understand. `others` are the page's own keys. */
export function filterFromQuery(query: URLSearchParams, others: readonly string[] = []): TraceFilter {
  const given: Record<string, unknown> = {};
  for (const [key, text] of query) {
    if (others.includes(key)) continue;
    if (!Object.hasOwn(fields.shape, key)) throw invalid("There is no such filter.", key);
    if (key in given) throw invalid("This is given twice.", key);
    given[key] = queryValue(fields.shape[key as keyof TraceFilter], text);
  }
  return parseInput(traceFilterSchema, given);
}
