import { LRUCache } from "lru-cache";
import sql from "sql-template-tag";
import { v7 as newId } from "uuid";
import type { ArmCase } from "@/lib/core/compare/arm";
import { AppError } from "@/lib/core/errors";
import type { ScoreStatus } from "@/lib/core/experiment/attempts";
import { cellOf, type Cell, type Ending } from "@/lib/core/stats/cells";
import { shared } from "@/lib/engine/shared";
import type { Db, Experiment } from "@/lib/platform/database/client";
import { CHUNK, chunksOf } from "../chunks";
import { query } from "../query";

/** `endingOf` the attempt `a`. */
export const ENDING_SQL = sql`CASE WHEN a.status = 'failed' AND a."errorCode" = 'user_failed' THEN a."errorCode" ELSE a.status::text END`;

/** How many cases are in one row of a pack. */
const PART = 5000;

export interface StoredArmCase extends ArmCase {
  revisionId: string;
  /** One id for each repetition. */
  attemptIds: string[];
}

type ScoreTuple = [seriesId: string, status: ScoreStatus, number: number | null];

type Tuple = [
  id: string,
  status: Ending,
  revisionId: string,
  caseId: string,
  hash: string,
  scores: ScoreTuple[] | null,
];

async function allOf(batches: AsyncIterable<StoredArmCase[]>): Promise<StoredArmCase[]> {
  const cases = [];
  for await (const batch of batches) cases.push(...batch);
  return cases;
}

export const readCases = (...given: Parameters<typeof caseBatches>) => allOf(caseBatches(...given));

/** Yields the cases with a cell for each of these series, none of which may accept late scores. */
export async function* caseBatches(
  db: Db,
  experimentId: string,
  seriesIds: string[],
): AsyncGenerator<StoredArmCase[]> {
  const { _max } = await db.attempt.aggregate({ where: { experimentId }, _max: { position: true } });

  for (let from = 0; from <= (_max.position ?? -1); from += CHUNK) {
    // Fetch one JSON text, which is several times cheaper to receive than as many rows.
    const [chunk] = await query<{ rows: string | null }>(
      db,
      sql`
      SELECT json_agg(json_build_array(a.id, ${ENDING_SQL}, r.id, r."caseId", r."contentHash", (
        SELECT json_agg(json_build_array(s."seriesId", s.status, s.number)) FROM "Score" s WHERE s."attemptId" = a.id
      )) ORDER BY a.position, a.repetition)::text AS rows
      FROM "Attempt" a JOIN "CaseRevision" r ON r.id = a."revisionId"
      WHERE a."experimentId" = ${experimentId}::uuid AND a.position >= ${from} AND a.position < ${from + CHUNK}`,
    );

    const cases: StoredArmCase[] = [];
    for (const [attemptId, status, revisionId, caseId, contentHash, scores] of JSON.parse(
      chunk?.rows ?? "[]",
    ) as Tuple[]) {
      let item = cases.at(-1);
      if (item?.revisionId !== revisionId) {
        item = { caseId, contentHash, revisionId, attemptIds: [], cells: seriesIds.map(() => []) };
        cases.push(item);
      }
      item.attemptIds.push(attemptId);
      for (const [index, id] of seriesIds.entries()) {
        const score = scores?.find(([seriesId]) => seriesId === id);
        item.cells[index]?.push(
          cellOf("judge", status, score && { status: score[1], number: score[2], ratings: null }) ??
            "missing",
        );
      }
    }
    yield cases;
  }
}

/** Identifies a stored copy of a finished experiment's cases, which is read many times faster than its rows. */
export interface Pack {
  key: string;
  seriesIds: string[];
  parts: number;
}

type Packed = [
  caseId: string,
  contentHash: string,
  revisionId: string,
  attemptIds: string[],
  cells: Cell[][],
];

export async function writePack(
  db: Db,
  { id: experimentId, teamId }: Experiment,
  seriesIds: string[],
  cases: StoredArmCase[],
): Promise<Pack> {
  const pack = { key: newId(), seriesIds, parts: Math.ceil(cases.length / PART) };
  for (const [part, some] of chunksOf(cases, PART).entries()) {
    const packed = some.map(({ caseId, contentHash, revisionId, attemptIds, cells }): Packed => [
      caseId,
      contentHash,
      revisionId,
      attemptIds,
      cells,
    ]);
    await db.casePack.createMany({
      data: { teamId, experimentId, key: pack.key, part, cases: JSON.stringify(packed) },
    });
  }
  return pack;
}

/** Packs are cached, since they never change and a comparison reads them again for each filter. The size is in cases. */
const recent = shared(
  "packs",
  () =>
    new LRUCache<string, readonly StoredArmCase[]>({
      maxSize: 250_000,
      sizeCalculation: ({ length }) => length || 1,
      ttl: 600_000,
      ttlAutopurge: true,
    }),
);

class PackReplacedError extends AppError {
  constructor() {
    super("resource_conflict", "The experiment was started again meanwhile. Try once it has stopped.");
  }
}

export async function* packBatches(
  db: Db,
  experimentId: string,
  { key, parts }: Pack,
): AsyncGenerator<StoredArmCase[]> {
  for (let part = 0; part < parts; part++) {
    const [row] = await db.$queryRaw<{ cases: string }[]>`
      SELECT cases FROM "CasePack" WHERE "experimentId" = ${experimentId}::uuid AND key = ${key}::uuid AND part = ${part}`;
    if (!row) throw new PackReplacedError();
    yield (JSON.parse(row.cases) as Packed[]).map(([caseId, contentHash, revisionId, attemptIds, cells]) => ({
      caseId,
      contentHash,
      revisionId,
      attemptIds,
      cells,
    }));
  }
}

/** Null if a later run has replaced the pack. */
export async function readPack(
  db: Db,
  experimentId: string,
  pack: Pack,
): Promise<readonly StoredArmCase[] | null> {
  try {
    const cases = recent.get(pack.key) ?? (await allOf(packBatches(db, experimentId, pack)));
    recent.set(pack.key, cases);
    return cases;
  } catch (error) {
    if (error instanceof PackReplacedError) return null;
    throw error;
  }
}
