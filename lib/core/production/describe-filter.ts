// A filter of production traces, in words.
import { formatDuration, formatUsd } from "../values/format";
import { plural, quote } from "../values/text";
import { FEEDBACK_KINDS, TEXT_FIELDS, TIME_UNITS, type TraceFilter, type TextField } from "./filter";
import { describeCondition, describeRange, parseScoreConditions } from "./score-condition";

/** Such as "Last 24 hours". */
export function describeLast(last: string): string {
  const count = parseInt(last);
  const [unit] = TIME_UNITS[last.slice(-1) as keyof typeof TIME_UNITS];
  return `Last ${count === 1 ? unit : plural(count, unit)}`;
}

export interface FilterPart {
  words: string;
  /** The fields that it stands for. Each condition on a score is a part of its own. */
  fields: (keyof TraceFilter)[];
}

/** `names` gives series and imported files their names, by id. */
export function filterParts(filter: TraceFilter, names: Record<string, string> = {}): FilterPart[] {
  const { search, last, from, to, hasError, feedback, importId } = filter;
  const latency = describeRange(filter.minLatencyMs, filter.maxLatencyMs, formatDuration);
  const cost = describeRange(filter.minCostUsd, filter.maxCostUsd, formatUsd);
  const part = (words: string | false | undefined, ...fields: FilterPart["fields"]) =>
    words ? [{ words, fields }] : [];

  return [
    ...part(search?.trim() && `Text has ${quote(search.trim())}`, "search"),
    ...part(last && describeLast(last), "last"),
    ...part(from && `From ${from}`, "from"),
    ...part(to && `Until ${to}`, "to"),
    ...(Object.keys(TEXT_FIELDS) as TextField[]).flatMap((field) =>
      part(filter[field] && `${TEXT_FIELDS[field]} is ${quote(filter[field])}`, field),
    ),
    ...part(hasError !== undefined && (hasError ? "Has an error" : "Has no error"), "hasError"),
    ...part(latency && `Latency is ${latency}`, "minLatencyMs", "maxLatencyMs"),
    ...part(cost && `Cost is ${cost}`, "minCostUsd", "maxCostUsd"),
    ...part(feedback && FEEDBACK_KINDS[feedback], "feedback"),
    ...parseScoreConditions(filter.score).flatMap((condition) =>
      part(`${names[condition.seriesId] ?? "A score"} ${describeCondition(condition)}`, "score"),
    ),
    ...part(importId && `Imported from ${names[importId] ? quote(names[importId]) : "a file"}`, "importId"),
  ];
}

/** The filter in words, or "All traces". */
export function describeFilter(filter: TraceFilter, names?: Record<string, string>): string {
  const parts = filterParts(filter, names).map(({ words }) => words);
  return parts.join(" · ") || "All traces";
}
