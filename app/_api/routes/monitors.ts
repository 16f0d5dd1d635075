import { z } from "zod";
import { calling, command, listing, route } from "@/app/_api/operation";
import { byAge, newestFirst } from "@/app/_api/paging";
import { monitorSettings, period } from "@/lib/core/monitor/schema";
import { MONITOR_STATUSES, type MonitorStatus } from "@/lib/core/monitor/status";
import { traceFilterSchema } from "@/lib/core/production/filter";
import { id, requestKey } from "@/lib/core/values/schemas";
import { count, created, interval, time } from "@/lib/core/web/api";
import {
  archiveMonitor,
  discardWaiting,
  pauseMonitor,
  retryGradings,
} from "@/lib/services/monitors/control-monitor";
import { getMonitorReport } from "@/lib/services/monitors/get-monitor";
import { listMonitors } from "@/lib/services/monitors/list-monitors";
import { checkLookBack, lookBack } from "@/lib/services/monitors/look-back";
import { changeMonitor, createMonitor } from "@/lib/services/monitors/save-monitor";

const monitorRecord = z.object({
  id,
  name: z.string(),
  filter: traceFilterSchema,
  sampleRate: z.number(),
  evaluatorIds: z.array(id),
  evaluatorVersions: z.record(z.string(), count),
  floors: z.record(z.string(), z.number()),
  status: z.enum(Object.keys(MONITOR_STATUSES) as MonitorStatus[]),
  paused: z.boolean(),
  pausedReason: z.string().nullable().describe("Why it paused by itself."),
  archived: z.boolean(),
});

const scoreRecord = z.object({
  seriesId: id.describe("For the `score` filter of `GET /traces`."),
  name: z.string(),
  evaluatorId: id,
  evaluatorVersion: count,
  isRetired: z.boolean().describe("The monitor no longer uses this version."),
  figure: z.number().nullable().describe("The pass rate, in which every session weighs the same."),
  interval,
  graded: count,
  failed: count,
  errored: count,
  skipped: count,
  waiting: count,
  floor: z.number().nullable(),
  belowSince: time.nullable().describe("Set while it is clearly below its floor."),
});

const trafficRecord = z.object({
  traces: count,
  errors: count,
  medianMs: z.number().nullable(),
  p95Ms: z.number().nullable(),
  costUsd: z.number().nullable(),
  unpriced: count.describe("How many of the traces have no known cost."),
});

const monitorId = z.strictObject({ monitorId: id });

export const monitorRoutes = [
  route({
    at: "POST /monitors",
    summary: "Start grading a sample of the traces that arrive from now on",
    input: monitorSettings.extend({ requestKey }),
    status: 201,
    data: created,
    ...calling(createMonitor),
  }),
  listing({
    at: "GET /monitors",
    summary: "List monitors",
    input: byAge,
    row: monitorRecord,
    ...newestFirst(listMonitors),
  }),
  route({
    at: "GET /monitors/{monitorId}",
    summary: "Read a monitor and its figures",
    input: monitorId.extend({ last: period.default("7d") }),
    data: monitorRecord.extend({ scores: z.array(scoreRecord), traffic: trafficRecord }),
    ...calling(getMonitorReport),
  }),
  command({
    at: "PATCH /monitors/{monitorId}",
    summary: "Change, pause, resume, archive or restore a monitor. What is left out stays as it is",
    uses: [changeMonitor, pauseMonitor, archiveMonitor],
    input: monitorSettings
      .partial()
      .extend({ monitorId: id, paused: z.boolean().optional(), archived: z.boolean().optional() }),
    async run({ monitorId, paused, archived, ...changes }, caller) {
      if (Object.keys(changes).length > 0) await changeMonitor(caller, { monitorId, ...changes });
      if (archived !== undefined) await archiveMonitor(caller, { id: monitorId, archived });
      if (paused !== undefined) await pauseMonitor(caller, { monitorId, paused });
    },
  }),
  route({
    at: "POST /monitors/{monitorId}/look-back",
    summary: "Grade the monitor's sample of past traffic, or with dryRun only count and price it",
    uses: [checkLookBack, lookBack],
    input: monitorId.extend({ last: period, dryRun: z.boolean().default(false) }),
    data: z.object({
      traces: count,
      calls: count,
      costUsd: z.number().nullable(),
      notes: z.array(z.string()),
    }),
    async run({ dryRun, ...input }, caller) {
      const { outputs, estimate, notes } = await checkLookBack(caller, input);
      if (!dryRun) await lookBack(caller, input);
      return { traces: outputs, ...estimate, notes };
    },
  }),
  route({
    at: "POST /monitors/{monitorId}/retry",
    summary: "Try again the gradings that ended in an error",
    input: monitorId,
    data: z.object({ retried: count }),
    ...calling(retryGradings),
  }),
  route({
    at: "POST /monitors/{monitorId}/discard",
    summary: "Give up on the gradings that wait, and on a look back",
    input: monitorId,
    data: z.object({ discarded: count }),
    ...calling(discardWaiting),
  }),
];
