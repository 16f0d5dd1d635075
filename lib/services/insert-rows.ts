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

interface Tables {
  Attempt: Attempt;
  CaseRevision: CaseRevision;
  RecordedOutput: RecordedOutput;
  Label: Label;
  Scenario: Scenario;
  Score: Score;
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
