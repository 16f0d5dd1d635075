import sql from "sql-template-tag";
import { ERASED } from "@/lib/core/erasure/erased";
import { assembleTrace, type AssembledTrace } from "@/lib/core/production/assemble";
import { groupBy } from "@/lib/core/values/group-by";
import type { Db } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { query } from "../query";
import { recordsIn, type StoredRecords } from "./span-batch";
import { costsAt } from "./span-prices";

const TRACES_PER_READ = 50;

const ERASED_EXCHANGE = { input: { question: ERASED }, output: ERASED, question: ERASED, answer: ERASED };

/** Gives the records of each trace in turn, by its row's id. An erased one has none. The caller has checked the team. */
export async function* readRecords(db: Db, ids: string[]): AsyncGenerator<[string, StoredRecords]> {
  for (const chunk of chunksOf([...new Set(ids)], TRACES_PER_READ)) {
    // OFFSET keeps the lookup by index. The embedded database has no statistics, and would read the whole table.
    const rows = await query<{ id: string; records: Uint8Array }>(
      db,
      sql`SELECT id, records FROM unnest(${chunk}::uuid[]) id,
        LATERAL (SELECT records FROM "SpanBatch" WHERE "traceId" = id OFFSET 0) batch`,
    );
    const byTrace = groupBy(rows, ({ id }) => id);
    for (const id of chunk) {
      const batches = (byTrace.get(id) ?? []).map(({ records }) => recordsIn(records));
      const spans = batches.flatMap(({ spans }) => spans);
      const logs = batches.flatMap(({ logs }) => logs);
      yield [id, { spans, logs, prices: Object.assign({}, ...batches.map(({ prices }) => prices)) }];
    }
  }
}

/** Gives each trace in turn as evaluators, reviews and the trace view read it, by its row's id. */
export async function* readTraces(db: Db, ids: string[]): AsyncGenerator<[string, AssembledTrace]> {
  for await (const [id, { spans, logs, prices }] of readRecords(db, ids)) {
    const trace = assembleTrace(spans, logs, costsAt(prices));
    const isErased =
      spans.length === 0 && (await db.productionTrace.count({ where: { id, erasedAt: { not: null } } })) > 0;
    yield [id, isErased ? { ...trace, ...ERASED_EXCHANGE } : trace];
  }
}

export async function readTrace(db: Db, id: string): Promise<AssembledTrace> {
  const { value } = await readTraces(db, [id]).next();
  return value[1];
}
