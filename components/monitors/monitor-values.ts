// What the monitor's form holds. Shares are typed as percentages, and the filter is kept as the query of an address.
import { z } from "zod";
import type { MonitorView } from "@/lib/actions/views";
import { monitorSettings, type MonitorSettings } from "@/lib/core/monitor/schema";
import { filterFromQuery, filterToQuery, type TraceFilter } from "@/lib/core/production/filter";
import { toPercent, toShare } from "@/lib/core/values/percent";
import { numberBetween } from "@/lib/core/values/schemas";

const SAMPLE = "Enter a percentage above 0 and up to 100.";

export const monitorForm = monitorSettings.extend({
  sampleRate: z.number(SAMPLE).gt(0, SAMPLE).max(100, SAMPLE).transform(toShare),
  floors: z.record(z.string(), numberBetween(1, 99.9).transform(toShare)),
});

export interface MonitorValues {
  name: string;
  filter: string;
  sampleRate: number;
  evaluatorIds: string[];
  evaluatorVersions: Record<string, string | undefined>;
  floors: Record<string, number | undefined>;
}

export const filterIn = (query: string): TraceFilter => filterFromQuery(new URLSearchParams(query));

export function monitorValues(saved: MonitorView | undefined, filter: TraceFilter): MonitorValues {
  const mapped = <Value>(byId: Record<string, number> = {}, change: (value: number) => Value) =>
    Object.fromEntries(Object.entries(byId).map(([id, value]) => [id, change(value)]));
  return {
    name: saved?.name ?? "",
    filter: filterToQuery(saved?.filter ?? filter),
    sampleRate: toPercent(saved?.sampleRate ?? 1),
    evaluatorIds: saved?.evaluatorIds ?? [],
    evaluatorVersions: mapped(saved?.evaluatorVersions, String),
    floors: mapped(saved?.floors, toPercent),
  };
}

/** Leaves out what was typed for an evaluator that is not ticked. */
export function monitorInput(values: MonitorValues): MonitorSettings {
  const ofTicked = (valueOf: (id: string) => number | undefined) =>
    Object.fromEntries(
      values.evaluatorIds.flatMap((id) => {
        const value = valueOf(id);
        return value === undefined ? [] : [[id, value] as const];
      }),
    );
  return {
    ...values,
    filter: filterIn(values.filter),
    evaluatorVersions: ofTicked((id) => Number(values.evaluatorVersions[id]) || undefined),
    floors: ofTicked((id) => values.floors[id]),
  };
}
