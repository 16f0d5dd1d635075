import sql from "sql-template-tag";
import { erasedCase } from "@/lib/core/erasure/erased";
import { offerOf, type JobRequest } from "@/lib/core/suite/runner";
import { isDerivedId } from "@/lib/files/content-hash";
import type { Database, Db } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { chunksOf } from "../chunks";
import { idReplacer, isReplacedId } from "../datasets/erased-cases";
import { caseOf, revisionRow } from "../datasets/revisions";
import { lockRow } from "../lock-row";
import { query } from "../query";
import type { Eraser } from "./eraser";
import { changesWith, rewriteRows } from "./rewrite-rows";

const PER_TRANSACTION = 50;

/** An id that was made from the input is a hash of it, and so confirms a guess. */
function givesAway(caseId: string, { holds }: Eraser): boolean {
  return !isReplacedId(caseId) && (holds(caseId) || isDerivedId(caseId) || /\S@\S/.test(caseId));
}

/** From each erased case's id to the one that it has from now on, which may be the same. */
type NewIds = Map<string, string>;

async function eraseRevisions(tx: Db, eraser: Eraser, datasetId: string, newIds: NewIds): Promise<void> {
  const where = { datasetId, caseId: { in: [...newIds.keys()] } };
  const rows = (await tx.caseRevision.findMany({ where, omit: { searchText: true } })).map((revision) => {
    const { input, ...item } = caseOf(revision);
    const fields = Object.fromEntries(Object.keys(input).map((field) => [eraser.redact(field), null]));
    const row = revisionRow(erasedCase({ ...item, id: newIds.get(item.id) ?? item.id, input: fields }));
    const { id, erasedAt, contentHash } = revision;
    // Cases pair on their hashes, so those that were equal must stay equal, and the others apart.
    return {
      ...row,
      id,
      ...(erasedAt ? { erasedAt, contentHash } : { contentHash: eraser.rehash(contentHash) }),
    };
  });
  await query(
    tx,
    sql`
    UPDATE "CaseRevision" c
    SET "caseId" = r."caseId", input = r.input, expected = r.expected, metadata = r.metadata, spec = r.spec,
        "contentHash" = r."contentHash", "searchText" = r."searchText", "erasedAt" = r."erasedAt"
    FROM json_populate_recordset(NULL::"CaseRevision", ${JSON.stringify(rows)}::text::json) r
    WHERE c.id = r.id AND c.id = ANY(${rows.map(({ id }) => id)}::uuid[])`,
  );
}

async function replaceIds(tx: Db, datasetId: string, newIds: NewIds): Promise<void> {
  const replaced = [...newIds].filter(([id, newId]) => id !== newId);
  if (replaced.length === 0) return;

  const where = { slice: { datasetId }, caseIds: { hasSome: replaced.map(([id]) => id) } };
  for (const { id, caseIds } of await tx.sliceVersion.findMany({ where })) {
    const data = { caseIds: caseIds.map((caseId) => newIds.get(caseId) ?? caseId).sort() };
    await tx.sliceVersion.update({ where: { id }, data });
  }
  for (const [id, newId] of replaced)
    await tx.$executeRaw`
      UPDATE "DatasetVersion" SET message = replace(message, ${id}, ${newId})
      WHERE "datasetId" = ${datasetId}::uuid AND strpos(message, ${id}) > 0`;
}

/** Takes the cases out of runners' offers, and ends the jobs that are for one of them alone. */
async function withdrawFromRunners(tx: Db, datasetId: string, newIds: NewIds): Promise<void> {
  for (const runner of await tx.runner.findMany({ where: { datasetId } })) {
    const { caseIds, ...offer } = offerOf(runner);
    const data = { offer: JSON.stringify({ ...offer, caseIds: caseIds.filter((id) => !newIds.has(id)) }) };
    await tx.runner.update({ where: { id: runner.id }, data });

    const jobs = await tx.$queryRaw<{ id: string; request: string }[]>`
      SELECT id, request FROM "RunnerJob"
      WHERE "runnerId" = ${runner.id}::uuid AND request::json ->> 'caseId' = ANY(${[...newIds.keys()]}::text[])`;
    for (const { id, request } of jobs) {
      const { review: _, caseId = "", ...rest } = JSON.parse(request) as JobRequest;
      const ending = {
        status: "ended",
        isStopAsked: true,
        message: "Its case was erased.",
        result: null,
      } as const;
      await tx.runnerJob.update({
        where: { id },
        data: { ...ending, request: JSON.stringify({ ...rest, caseId: newIds.get(caseId) }) },
      });
    }
  }
}

/** Erases every revision of these cases, and what names them by id. Their attempts are left. It is safe to repeat. */
export async function eraseCases(
  db: Database,
  eraser: Eraser,
  datasetId: string,
  ids: string[],
): Promise<void> {
  const replace = await idReplacer(db, eraser.teamId);
  for (const caseIds of chunksOf(ids, PER_TRANSACTION)) {
    const newIds = new Map(caseIds.map((id) => [id, givesAway(id, eraser) ? replace(id) : id]));
    await yieldToRequests();
    await db.$transaction(async (tx) => {
      await lockRow(tx, "Dataset", datasetId);
      await rewriteRows(tx, changesWith(tx, eraser, { datasetId, caseIds }));
      await withdrawFromRunners(tx, datasetId, newIds);
      await replaceIds(tx, datasetId, newIds);
      await eraseRevisions(tx, eraser, datasetId, newIds);
    });
  }
}
