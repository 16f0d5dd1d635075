// Finds the traces, cases and attempts of a person, and all that came from them.
import sql, { type Sql } from "sql-template-tag";
import { caseIdOfTrace } from "@/lib/core/production/case-link";
import { derivedId } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { chunksOf } from "../chunks";
import { caseOf } from "../datasets/revisions";
import { query } from "../query";
import { traceRowId } from "../traces/trace-id";
import type { Eraser } from "./eraser";
import { columnsWith, SEARCHED_TABLES } from "./inventory";
import { pagesOf } from "./table-rows";

/** Rows' ids, which say nothing of the person. */
export type RecordIds = Record<"traceIds" | "attemptIds" | "revisionIds", string[]>;

interface Erasable {
  id: string;
  isErased: boolean;
}

export interface Records {
  traces: (Erasable & { otelId: string })[];
  /** Every revision of each case. */
  revisions: (Erasable & { datasetId: string; caseId: string })[];
  attempts: (Erasable & { experimentId: string })[];
}

export function idsOfRecords({ traces, revisions, attempts }: Records): RecordIds {
  const idsOf = (rows: Erasable[]) => rows.map(({ id }) => id);
  return { traceIds: idsOf(traces), revisionIds: idsOf(revisions), attemptIds: idsOf(attempts) };
}

/** Runs a query for each chunk of the items, and gives each row once. */
async function rowsFor<Row extends { id: string }, Item>(
  db: Db,
  items: Item[],
  select: (chunk: Item[]) => Sql,
) {
  const rows = new Map<string, Row>();
  for (const chunk of chunksOf([...new Set(items)]))
    for (const row of await query<Row>(db, select(chunk))) rows.set(row.id, row);
  return [...rows.values()];
}

async function searchForText(db: Db, eraser: Eraser, stop: AbortSignal, since?: Date): Promise<RecordIds> {
  const found: RecordIds = { traceIds: [], attemptIds: [], revisionIds: [] };
  for (const table of SEARCHED_TABLES) {
    const { record } = table;
    if (!record) continue;

    const isNew = (since && table.since?.(since)) ?? sql`true`;
    const where = sql`t."teamId" = ${eraser.teamId}::uuid AND ${isNew}`;
    const columns = columnsWith(table, "content");
    for await (const rows of pagesOf(db, { table: table.name, where, columns, alsoRead: [record.id] })) {
      stop.throwIfAborted();
      for (const row of rows) {
        const holdsText = Object.entries(table.columns).some(
          ([column, rule]) =>
            rule.is === "content" && row[column] !== null && rule.holds(row[column] as never, eraser),
        );
        if (holdsText) found[record.kind].push(String(row[record.id]));
      }
    }
  }
  return found;
}

/** An app may name the user in only some traces of a conversation, so a session that has no other user counts too. */
const tracesOfUser = (teamId: string, userIds: string[]) => sql`
  WITH own AS (SELECT id, "sessionId" FROM "ProductionTrace" WHERE "teamId" = ${teamId}::uuid AND "userId" = ANY(${userIds}::text[]))
  SELECT id FROM own
  UNION SELECT unnest(ids) FROM (
    SELECT array_agg(id) AS ids FROM "ProductionTrace"
    WHERE "teamId" = ${teamId}::uuid AND "sessionId" IN (SELECT "sessionId" FROM own)
    GROUP BY "sessionId" HAVING every("userId" IS NULL OR "userId" = ANY(${userIds}::text[]))) sessions`;

async function findNamed(db: Db, { teamId, subject, ownIds }: Eraser): Promise<RecordIds> {
  const { userId, sessionId, traceIds = [], datasetId, caseIds = [] } = subject;
  const idsOf = async (select: Sql) => (await query<{ id: string }>(db, select)).map(({ id }) => id);
  const ofTeam = sql`"teamId" = ${teamId}::uuid`;
  return {
    traceIds: [
      ...traceIds.map((otelId) => traceRowId(teamId, otelId)),
      ...(userId ? await idsOf(tracesOfUser(teamId, ownIds)) : []),
      ...(sessionId
        ? await idsOf(
            sql`SELECT id FROM "ProductionTrace" WHERE ${ofTeam} AND "sessionId" = ANY(${ownIds}::text[])`,
          )
        : []),
    ],
    revisionIds: datasetId
      ? await idsOf(
          sql`SELECT id FROM "CaseRevision" WHERE ${ofTeam} AND "datasetId" = ${datasetId}::uuid AND "caseId" = ANY(${caseIds}::text[])`,
        )
      : [],
    attemptIds: [],
  };
}

/** The revisions `r` that have one of the ids `wanted.id`, in any dataset of the team. */
const inAnyDataset = (teamId: string, wanted: Sql) => sql`
  ${wanted}, (
    SELECT id FROM "Dataset" WHERE "teamId" = ${teamId}::uuid UNION SELECT id FROM "StagedDataset" WHERE "teamId" = ${teamId}::uuid) d,
  LATERAL (SELECT id, input FROM "CaseRevision" WHERE "datasetId" = d.id AND "caseId" = wanted.id OFFSET 0) r`;

function withAllRevisions(db: Db, revisionIds: string[]) {
  return rowsFor<Records["revisions"][number], string>(
    db,
    revisionIds,
    (ids) => sql`
      SELECT r.* FROM (SELECT DISTINCT "datasetId", "caseId" FROM "CaseRevision" WHERE id = ANY(${ids}::uuid[])) c, LATERAL (
        SELECT id, "datasetId", "caseId", "erasedAt" IS NOT NULL AS "isErased" FROM "CaseRevision"
        WHERE "datasetId" = c."datasetId" AND "caseId" = c."caseId" OFFSET 0) r`,
  );
}

/** A case that is added to another dataset keeps its input, and has the same id or one made from the input. */
async function copiesOf(db: Db, teamId: string, revisions: Records["revisions"]): Promise<string[]> {
  const copies: string[] = [];
  const ids = revisions.flatMap(({ id, isErased }) => (isErased ? [] : id));
  for (const chunk of chunksOf(ids, 100)) {
    const originals = await db.caseRevision.findMany({
      where: { id: { in: chunk } },
      omit: { searchText: true },
    });
    const caseIds = originals.flatMap((revision) => [revision.caseId, derivedId(caseOf(revision).input)]);
    const originalIds = originals.flatMap(({ id }) => [id, id]);
    const wanted = sql`unnest(${caseIds}::text[], ${originalIds}::uuid[]) AS wanted(id, original)`;
    const rows = await query<{ id: string }>(
      db,
      sql`SELECT r.id FROM ${inAnyDataset(teamId, wanted)} WHERE r.input = (SELECT input FROM "CaseRevision" WHERE id = wanted.original)`,
    );
    copies.push(...rows.map(({ id }) => id));
  }
  return copies;
}

async function withDerived(db: Db, { teamId, subject }: Eraser, given: RecordIds): Promise<Records> {
  const traces = await rowsFor<Records["traces"][number], string>(
    db,
    given.traceIds,
    (ids) => sql`
      SELECT id, "otelId", "erasedAt" IS NOT NULL AS "isErased" FROM "ProductionTrace"
      WHERE id = ANY(${ids}::uuid[]) AND "teamId" = ${teamId}::uuid`,
  );

  // A case outlasts a trace that retention has deleted.
  const otelIds = traces.map(({ otelId }) => otelId).concat(subject.traceIds ?? []);
  const fromTraces = await rowsFor(
    db,
    otelIds.map(caseIdOfTrace),
    (ids) => sql`SELECT r.id FROM ${inAnyDataset(teamId, sql`unnest(${ids}::text[]) AS wanted(id)`)}`,
  );
  const originals = await withAllRevisions(db, [...given.revisionIds, ...fromTraces.map(({ id }) => id)]);
  const copies = await copiesOf(db, teamId, originals);
  const revisions = await withAllRevisions(db, [...originals.map(({ id }) => id), ...copies]);

  const ofCases = await rowsFor(
    db,
    revisions.map(({ id }) => id),
    (ids) => sql`
      SELECT a.id FROM "CaseRevision" r JOIN "Experiment" e ON e."datasetId" = r."datasetId", LATERAL (
        SELECT id FROM "Attempt" WHERE "experimentId" = e.id AND position = r.position AND "revisionId" = r.id OFFSET 0) a
      WHERE r.id = ANY(${ids}::uuid[])`,
  );
  const attempts = await rowsFor<Records["attempts"][number], string>(
    db,
    [...given.attemptIds, ...ofCases.map(({ id }) => id)],
    (ids) =>
      sql`SELECT id, "experimentId", "erasedAt" IS NOT NULL AS "isErased" FROM "Attempt" WHERE id = ANY(${ids}::uuid[])`,
  );
  return { traces, revisions, attempts };
}

interface Search {
  stop?: AbortSignal;
  /** What an earlier search found, some of which may be erased by now, and when that search began. */
  earlier?: { ids: RecordIds; since: Date };
}

export async function findRecords(db: Db, eraser: Eraser, { stop, earlier }: Search = {}): Promise<Records> {
  const { traceIds, revisionIds, attemptIds } =
    eraser.subject.text === undefined
      ? await findNamed(db, eraser)
      : await searchForText(db, eraser, stop ?? new AbortController().signal, earlier?.since);
  return withDerived(db, eraser, {
    traceIds: traceIds.concat(earlier?.ids.traceIds ?? []),
    revisionIds: revisionIds.concat(earlier?.ids.revisionIds ?? []),
    attemptIds: attemptIds.concat(earlier?.ids.attemptIds ?? []),
  });
}

/** Groups the rows' values under a key, each value once. */
function grouped<Row>(rows: Row[], entryOf: (row: Row) => [string, string]): [string, string[]][] {
  const groups = new Map<string, Set<string>>();
  for (const [key, value] of rows.map(entryOf)) groups.set(key, (groups.get(key) ?? new Set()).add(value));
  return [...groups].map(([key, values]) => [key, [...values]]);
}

export const caseIdsByDataset = (revisions: Records["revisions"]) =>
  grouped(revisions, ({ datasetId, caseId }) => [datasetId, caseId]);

export const attemptIdsByExperiment = (attempts: Records["attempts"]) =>
  grouped(attempts, ({ experimentId, id }) => [experimentId, id]);
