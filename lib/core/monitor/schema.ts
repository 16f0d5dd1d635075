import { z } from "zod";
import { traceFilterSchema, traceSelectionSchema, type TraceFilter } from "../production/filter";
import { areDistinct, id, name, versionNumber } from "../values/schemas";
import { HOUR_MS } from "../values/time";

/** How long a trace must go without a new span before it is graded. SDKs send what they have every 5 s. */
export const QUIET_SECONDS = { withRoot: 7, withoutRoot: 300 };

/** The spans of time that a monitor's page shows, and that it can look back over. */
export const PERIODS = {
  "24h": { label: "24 hours", hours: 24, stepHours: 1 },
  "7d": { label: "7 days", hours: 7 * 24, stepHours: 6 },
  "30d": { label: "30 days", hours: 30 * 24, stepHours: 24 },
  "90d": { label: "90 days", hours: 90 * 24, stepHours: 24 },
} as const;

export type Period = keyof typeof PERIODS;

export const period = z.enum(Object.keys(PERIODS) as Period[]);

const hourOf = (ms: number) => Math.floor(ms / HOUR_MS) * HOUR_MS;

/** The start of the hour in which the period begins. */
export const startOf = (name: Period) => hourOf(Date.now() - PERIODS[name].hours * HOUR_MS);

const PAST_FIELDS = ["last", "from", "to", "importId"] as const;

/** The filter without what ties it to past traces. */
export function withoutPast(filter: TraceFilter): TraceFilter {
  const isKept = ([key]: [string, unknown]) => !PAST_FIELDS.some((field) => field === key);
  return Object.fromEntries(Object.entries(filter).filter(isKept));
}

const monitorFilter = traceFilterSchema.superRefine((filter, context) => {
  const message =
    "A monitor takes traces as they arrive, so leave this out. It can look back once it is made.";
  for (const field of PAST_FIELDS)
    if (filter[field] !== undefined) context.addIssue({ code: "custom", path: [field], message });
});

const SAMPLE_RATE = "Give a share above 0 and up to 1, which is 100%.";

const FLOOR = "Give a pass rate from 0.01 to 0.999, which is 1% to 99.9%.";

/** None has a default, so that a change can leave any of them out. */
export const monitorSettings = z.strictObject({
  name,
  evaluatorIds: z
    .array(id)
    .min(1, "Choose an evaluator.")
    .max(10, "Choose at most 10 evaluators.")
    .refine(areDistinct, "Give each evaluator once."),
  filter: monitorFilter.optional().describe("As for `GET /traces`, without times. Without it, all traces."),
  sampleRate: z
    .number(SAMPLE_RATE)
    .gt(0, SAMPLE_RATE)
    .max(1, SAMPLE_RATE)
    .optional()
    .describe("The share of matching traces to grade. Without it, 1."),
  evaluatorVersions: z
    .record(z.string(), versionNumber)
    .optional()
    .describe("By evaluator id. Without one, the version that the monitor has, or else the latest."),
  floors: z
    .record(z.string(), z.number(FLOOR).min(0.01, FLOOR).max(0.999, FLOOR))
    .optional()
    .describe("By evaluator id: the pass rate below which the monitor alerts."),
});

export type MonitorSettings = z.output<typeof monitorSettings>;

export const traceGradingPlan = z.strictObject({ selection: traceSelectionSchema, evaluatorVersionId: id });
