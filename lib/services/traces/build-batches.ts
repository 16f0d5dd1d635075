// Turns records into the batches that add them to their traces. It reads no database, so any thread can run it.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { ModelListing } from "@/lib/core/connection/prices";
import { groupBy } from "@/lib/core/values/group-by";
import { cachedMasker, maskLog, maskSpan, type SaltedMasks } from "@/lib/engine/masks/mask-records";
import { isLog, nextBatch, type HeldTrace, type NextBatch, type ReceivedRecord } from "./next-batch";
import { factsIn } from "./span-batch";
import { priceFinder } from "./span-prices";

/** One stored batch of a trace, with the trace's own counts. */
export type HeldRow = Omit<HeldTrace, "facts" | "prices"> &
  Parameters<typeof factsIn>[0] & { otelId: string };

export interface BuildOptions {
  listings: ModelListing[];
  masks: SaltedMasks | null;
  isImported: boolean;
  held: HeldRow[];
  /** If given, the records of other traces are passed over. */
  only?: string[];
}

export interface BuiltTrace {
  otelId: string;
  batch?: NextBatch;
  refusals: string[];
}

const MASKED_PER_TURN = 100;

function heldTrace(rows: HeldRow[] = []): HeldTrace {
  const { batchCount = 0, size = 0, isErased = false } = rows[0] ?? {};
  const stored = rows.map(factsIn);
  const prices = Object.assign({}, ...stored.map(({ prices }) => prices));
  return { batchCount, size, isErased, facts: stored.flatMap(({ facts }) => facts), prices };
}

async function masked(records: ReceivedRecord[], { masks, isImported }: BuildOptions) {
  if (!masks) return records;
  const masker = cachedMasker(masks);
  const all: ReceivedRecord[] = [];
  for (const record of records) {
    const count = all.push(isLog(record) ? maskLog(record, masker) : maskSpan(record, masker, isImported));
    if (count % MASKED_PER_TURN === 0) await nextTurn();
  }
  return all;
}

export async function buildBatches(received: ReceivedRecord[], options: BuildOptions): Promise<BuiltTrace[]> {
  const { listings, held, only } = options;
  const wanted = only ? received.filter(({ traceId }) => only.includes(traceId)) : received;
  // Everything that is stored of a trace, its summary and search text included, is made from these.
  const records = await masked(wanted, options);

  const rows = groupBy(held, ({ otelId }) => otelId);
  const pricesOf = priceFinder(listings);
  const built: BuiltTrace[] = [];
  for (const [otelId, own] of groupBy(records, ({ traceId }) => traceId))
    built.push({ otelId, ...(await nextBatch(heldTrace(rows.get(otelId)), own, pricesOf)) });
  return built;
}
