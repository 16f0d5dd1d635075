import sql, { empty, type Sql } from "sql-template-tag";
import type { Case } from "@/lib/core/case/cases";
import { foldForSearch, searchTextOf } from "@/lib/core/dataset/filter";
import { erasedCase, isErasedCase } from "@/lib/core/erasure/erased";
import { parseTypedJson, stringifyJson, type JsonObject } from "@/lib/core/values/json";
import { previewInput, previewValue, show, showFields } from "@/lib/core/values/shown";
import { caseHash } from "@/lib/files/content-hash";
import type { CaseRevision, Db, Prisma } from "@/lib/platform/database/client";
import { claimAttachments } from "../attachments/case-attachments";
import { CHUNK, chunksOf } from "../chunks";
import { insertRows } from "../insert-rows";
import { containing } from "../lists";
import { query } from "../query";

export type StoredCase = Pick<CaseRevision, "caseId" | "input" | "expected" | "metadata" | "spec">;

export function caseOf({ caseId, input, expected, metadata, spec }: StoredCase): Case {
  return {
    id: caseId,
    input: parseTypedJson(input) as JsonObject,
    ...(expected === null ? {} : { expected: parseTypedJson(expected) }),
    metadata: parseTypedJson(metadata) as JsonObject,
    spec: parseTypedJson(spec) as JsonObject,
  };
}

export function previewCase({ id, input, expected }: Case) {
  return {
    caseId: id,
    input: previewInput(input),
    expected: expected === undefined ? null : previewValue(expected),
  };
}

export function showCase({ id, input, expected, metadata, spec }: Case) {
  return {
    caseId: id,
    input: showFields(input),
    expected: expected === undefined ? null : show(expected),
    metadata: showFields({ ...metadata, ...spec }),
  };
}

export function inVersion(datasetId: string, version: number): Prisma.CaseRevisionWhereInput {
  return {
    datasetId,
    fromVersion: { lte: version },
    OR: [{ toVersion: null }, { toVersion: { gt: version } }],
  };
}

/** `inVersion` as SQL. With `caseIds`, it matches only those cases. */
export function inVersionSql(datasetId: string, version: number, caseIds?: string[]): Sql {
  return sql`"datasetId" = ${datasetId}::uuid AND "fromVersion" <= ${version} AND ("toVersion" IS NULL OR "toVersion" > ${version})
    ${caseIds ? sql`AND "caseId" IN (SELECT unnest(${caseIds}::text[]))` : empty}`;
}

export function matchingCase(search: string): Prisma.CaseRevisionWhereInput {
  return search.trim() === "" ? {} : { searchText: { contains: containing(foldForSearch(search)).contains } };
}

/** A case that comes marked as erased, as from an export, stays so. */
export function revisionRow(given: Case) {
  const isErased = isErasedCase(given);
  const item = isErased ? erasedCase(given) : given;
  return {
    caseId: item.id,
    input: stringifyJson(item.input),
    expected: item.expected === undefined ? null : stringifyJson(item.expected),
    metadata: stringifyJson(item.metadata),
    spec: stringifyJson(item.spec),
    contentHash: caseHash(item),
    searchText: searchTextOf(item),
    erasedAt: isErased ? new Date() : null,
  };
}

export async function insertRevisions(tx: Db, teamId: string, rows: CaseRevision[]): Promise<void> {
  const withFiles = rows.filter(({ input, expected, metadata }) =>
    [input, expected, metadata].some((text) => text?.includes('"$file"')),
  );
  await claimAttachments(tx, teamId, withFiles.map(caseOf));
  await insertRows(tx, "CaseRevision", rows);
}

export type Revision = Omit<CaseRevision, "searchText">;

/** A table `found` of the version's revisions of these cases. */
export function revisionsById(datasetId: string, version: number, caseIds: string[]): Sql {
  // Look up by the unique index alone, which the planner would ignore if it also had to filter on the version's end.
  return sql`(
    SELECT r.* FROM unnest(${caseIds}::text[]) AS wanted(id), LATERAL (
      SELECT * FROM "CaseRevision" WHERE "datasetId" = ${datasetId}::uuid AND "caseId" = wanted.id AND "fromVersion" <= ${version}
      ORDER BY "fromVersion" DESC LIMIT 1) r
    WHERE "toVersion" IS NULL OR "toVersion" > ${version}) found`;
}

/** The revisions that `select` finds for each chunk of the case ids, by case id. */
export async function readRevisions(db: Db, caseIds: string[], select: (chunk: string[]) => Sql) {
  const revisions: Revision[] = [];
  for (const chunk of chunksOf(caseIds)) revisions.push(...(await query<Revision>(db, select(chunk))));
  return new Map(revisions.map((revision) => [revision.caseId, revision]));
}

/** These cases as they are in a version, by id. */
export function findRevisions(db: Db, datasetId: string, version: number, caseIds: string[]) {
  return readRevisions(
    db,
    caseIds,
    (chunk) => sql`SELECT * FROM ${revisionsById(datasetId, version, chunk)}`,
  );
}

export async function countCases(
  db: Db,
  datasetId: string,
  version: number,
  caseIds: string[],
): Promise<number> {
  const [row] = await query<{ count: number }>(
    db,
    sql`SELECT count(*)::int AS count FROM ${revisionsById(datasetId, version, caseIds)}`,
  );
  return row?.count ?? 0;
}

/** The first position that no case of the dataset has ever had. */
export async function nextPosition(db: Db, datasetId: string): Promise<number> {
  const [{ next }] = await db.$queryRaw<[{ next: number }]>`
    SELECT coalesce(max(position) + 1, 0) AS next FROM "CaseRevision" WHERE "datasetId" = ${datasetId}::uuid`;
  return next;
}

/** A version's revisions in order, a chunk at a time. With `only`, those with these case ids. */
export async function* revisionsOf(
  db: Db,
  datasetId: string,
  version: number,
  only?: readonly string[],
): AsyncGenerator<Revision[]> {
  const wanted = only && new Set(only);
  const end = await nextPosition(db, datasetId);

  // Ranges of positions cost the same whether or not the planner has statistics, which a LIMIT does not.
  for (let from = 0; from < end; from += CHUNK) {
    // Fetch one JSON text, which is several times cheaper to receive than as many rows.
    const [chunk] = await query<{ rows: string | null }>(
      db,
      sql`
      SELECT json_agg(r ORDER BY position)::text AS rows FROM (
        SELECT id, "teamId", "datasetId", "caseId", position, "fromVersion", "toVersion", "contentHash", "erasedAt", input, expected, metadata, spec
        FROM "CaseRevision"
        WHERE ${inVersionSql(datasetId, version)} AND position >= ${from} AND position < ${from + CHUNK}) r`,
    );
    const revisions = JSON.parse(chunk?.rows ?? "[]") as Revision[];
    yield wanted ? revisions.filter(({ caseId }) => wanted.has(caseId)) : revisions;
  }
}
