import { takeBatch } from "@/lib/core/values/batches";
import type {
  Attempt,
  CaseRevision,
  Db,
  Label,
  RecordedOutput,
  Scenario,
  Score,
} from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import type { Context } from "./use-case";

interface Tables {
  Attempt: Attempt;
  CaseRevision: CaseRevision;
  RecordedOutput: RecordedOutput;
  Label: Label;
  Scenario: Scenario;
  Score: Score;
}

/** How many rows go in one statement, so that none holds the embedded database's one connection for long. */
export const CHUNK = 1000;

export function chunksOf<T>(items: readonly T[], size = CHUNK): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) =>
    items.slice(n * size, (n + 1) * size),
  );
}

/** Many times faster than `createMany`. Rows that are already there are left, so it is safe to repeat. */
export async function insertRows<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: Tables[Table][],
): Promise<void> {
  const left = [...rows];
  while (left.length > 0) {
    await db.$executeRawUnsafe(
      `INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1::text::json) ON CONFLICT DO NOTHING`,
      JSON.stringify(takeBatch(left)),
    );
  }
}

/** `chunksOf` for storing many rows outside a transaction. Between chunks it reports its progress, and lets requests go first. */
export async function* chunksInTurns<T>(
  items: readonly T[],
  { onProgress }: Pick<Context, "onProgress">,
  size = CHUNK,
) {
  for (const [index, chunk] of chunksOf(items, size).entries()) {
    if (index > 0) {
      onProgress?.({ stored: index * size, total: items.length });
      await yieldToRequests();
    }
    yield chunk;
  }
}
