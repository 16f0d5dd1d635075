import { factsOf, type Facts } from "@/lib/core/production/facts";
import { MOST, RECORD_TOO_LARGE } from "@/lib/core/production/limits";
import type { ReceivedLog, ReceivedSpan } from "@/lib/core/production/received";
import { summarize, type TraceSummary } from "@/lib/core/production/summary";
import { formatBytes } from "@/lib/core/values/format";
import { formatCount } from "@/lib/core/values/text";
import { log } from "@/lib/platform/log";
import { deflate, type StoredFacts } from "./span-batch";
import { costsAt, type PriceFinder, type SpanPrices } from "./span-prices";

export type ReceivedRecord = ReceivedSpan | ReceivedLog;

/** What a trace holds so far. */
export interface HeldTrace extends StoredFacts {
  batchCount: number;
  size: number;
  isErased: boolean;
}

export interface NextBatch {
  position: number;
  records: Uint8Array;
  facts: Uint8Array | null;
  /** Whether the trace's root span is among its records. */
  hasRoot: boolean;
  /** The trace's size and summary with this batch. */
  size: number;
  summary: TraceSummary;
}

/** Most traces arrive in one batch, so a first batch of up to this size has no facts stored beside it. */
const SMALL = 2 ** 15;

const TRACE_FULL = `A trace holds at most ${formatCount(MOST.recordsPerTrace)} spans and log records, and ${formatBytes(MOST.traceSize)}.`;

export const isLog = (record: ReceivedRecord) => "body" in record;

function readFacts(record: ReceivedRecord): Facts | undefined {
  try {
    return factsOf(record);
  } catch (error) {
    log.error({ err: error }, "A span could not be read");
    return undefined;
  }
}

/** The batch that adds these records to a trace, or none if it has them all. `refusals` has a reason for each left out. */
export async function nextBatch(
  held: HeldTrace,
  records: ReceivedRecord[],
  pricesOf: PriceFinder,
): Promise<{ batch?: NextBatch; refusals: string[] }> {
  if (held.isErased) return { refusals: records.map(() => "Its trace has been erased.") };

  const known = new Set(held.facts.map(({ type, id }) => type + id));
  const json = { span: [] as string[], log: [] as string[] };
  const facts: Facts[] = [];
  const prices: SpanPrices = {};
  const refusals: string[] = [];
  let { size } = held;

  function add(record: ReceivedRecord): string | undefined {
    const text = JSON.stringify(record);
    if (text.length > MOST.recordSize) return RECORD_TOO_LARGE;
    if (known.size >= MOST.recordsPerTrace || size + text.length > MOST.traceSize) return TRACE_FULL;
    const own = readFacts(record);
    if (!own) return "It could not be read.";

    known.add(own.type + own.id);
    json[own.type].push(text);
    facts.push(own);
    size += text.length;
    const listing = own.type === "span" && pricesOf(own);
    if (listing) prices[own.id] = listing;
    return undefined;
  }

  for (const record of records) {
    const refusal = !known.has(isLog(record) ? `log${record.id}` : `span${record.spanId}`) && add(record);
    if (refusal) refusals.push(refusal);
  }
  if (facts.length === 0) return { refusals };

  const batch = {
    position: held.batchCount,
    records: await deflate(
      `{"spans":[${json.span.join()}],"logs":[${json.log.join()}],"prices":${JSON.stringify(prices)}}`,
    ),
    facts: held.batchCount === 0 && size <= SMALL ? null : await deflate(JSON.stringify({ facts, prices })),
    hasRoot: records.some((record) => !isLog(record) && record.parentId === null),
    size,
    summary: summarize([...held.facts, ...facts], costsAt({ ...held.prices, ...prices })),
  };
  return { batch, refusals };
}
