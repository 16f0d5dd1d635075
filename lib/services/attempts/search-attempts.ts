import sql from "sql-template-tag";
import { foldForSearch } from "@/lib/core/dataset/filter";
import type { Db, Experiment } from "@/lib/platform/database/client";
import { containing, containingInJson } from "../lists";
import { query } from "../query";

/** Outputs are read for about this long at a time, so that others have their turn at the embedded database. */
const TURN_MS = 100;

/** How many attempts a turn may cover. */
const TURN = { first: 500, most: 20_000 };

/** The ids of the attempts whose case or output holds the text, in the dataset's order. */
export async function searchAttempts(
  db: Db,
  { id, datasetId, repetitions }: Experiment,
  search: string,
): Promise<string[]> {
  const [inCase, inOutput] = [containing(foldForSearch(search)), containingInJson(search)].map(
    ({ contains }) => `%${contains}%`,
  );
  const [range] = await query<Record<"first" | "last", number | null>>(
    db,
    sql`SELECT min(position) AS first, max(position) AS last FROM "Attempt" WHERE "experimentId" = ${id}::uuid`,
  );
  const turns: string[][] = [];

  for (let [from, size] = [range?.first ?? 0, TURN.first]; from <= (range?.last ?? -1);) {
    const start = performance.now();
    const to = from + Math.ceil(size / repetitions);
    const inTurn = sql`position >= ${from}::int AND position < ${to}::int`;
    const [row] = await query<{ ids: string | null }>(
      db,
      sql`
      WITH own AS MATERIALIZED (
        SELECT id, "revisionId", position, repetition FROM "Attempt" WHERE "experimentId" = ${id}::uuid AND ${inTurn})
      SELECT string_agg(id::text, ' ' ORDER BY position, repetition) AS ids FROM own
      WHERE "revisionId" IN (SELECT id FROM "CaseRevision" WHERE "datasetId" = ${datasetId}::uuid AND ${inTurn} AND "searchText" LIKE ${inCase})
        OR id IN (SELECT "attemptId" FROM "AttemptBody" WHERE "attemptId" = ANY(ARRAY(SELECT id FROM own)) AND output ILIKE ${inOutput})`,
    );
    turns.push(row?.ids?.split(" ") ?? []);
    from = to;
    size = Math.min(TURN.most, 8 * size, (size * TURN_MS) / (performance.now() - start));
  }
  return turns.flat();
}
