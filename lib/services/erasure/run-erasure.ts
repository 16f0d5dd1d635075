import { setTimeout as sleep } from "node:timers/promises";
import {
  describeCounts,
  SUBJECT_KINDS,
  type ErasureSubject,
  type SubjectKind,
} from "@/lib/core/erasure/schema";
import type { Database, Erasure } from "@/lib/platform/database/client";
import { databaseErrorIn } from "@/lib/platform/database/driver-error";
import { purgeDeadData } from "@/lib/platform/database/purge";
import { runtime } from "@/lib/platform/runtime";
import { sweepAttachments } from "../attachments/sweep-attachments";
import { audit } from "../audit/audit";
import { countOccurrences } from "./count-occurrences";
import { eraseCases } from "./erase-cases";
import { eraseAttempts, eraseTraces } from "./erase-outputs";
import { createEraser, type Eraser } from "./eraser";
import { countsOf } from "./erasures";
import {
  attemptIdsByExperiment,
  caseIdsByDataset,
  findRecords,
  idsOfRecords,
  type RecordIds,
  type Records,
} from "./find-records";
import { renewPack } from "./renew-pack";
import { changesByText, rewriteRows } from "./rewrite-rows";

async function eraseRecords(
  db: Database,
  eraser: Eraser,
  records: Records,
  stop: AbortSignal,
): Promise<void> {
  const experiments = attemptIdsByExperiment(records.attempts);
  // Attempts go before their cases, or a run could send an erased case to its agent.
  const steps = [
    () => eraseTraces(db, eraser, idsOfRecords(records).traceIds),
    ...experiments.map(
      ([id, attemptIds]) =>
        () =>
          eraseAttempts(db, eraser, id, attemptIds),
    ),
    ...caseIdsByDataset(records.revisions).map(
      ([id, caseIds]) =>
        () =>
          eraseCases(db, eraser, id, caseIds),
    ),
    ...experiments.map(
      ([id]) =>
        () =>
          renewPack(db, eraser.teamId, id),
    ),
    () => rewriteRows(db, changesByText(db, eraser)),
  ];
  for (const step of steps) {
    stop.throwIfAborted();
    await step();
  }
}

/** Another program's transaction on the same server may stay open for hours. */
const MOST_WAITS = 200;

/** Waits for the transactions that may have seen a record before it was erased, and so may still write its text. */
async function waitForOpenTransactions(db: Database): Promise<void> {
  const [{ now }] = await db.$queryRaw<[{ now: string }]>`SELECT pg_current_xact_id()::text AS now`;
  for (let waits = 0; waits < MOST_WAITS; waits++) {
    const [{ isOver }] = await db.$queryRaw<[{ isOver: boolean }]>`
      SELECT pg_snapshot_xmin(pg_current_snapshot()) > ${now}::text::xid8 AS "isOver"`;
    if (isOver) return;
    await sleep(50);
  }
}

async function eraseRows(db: Database, erasure: Erasure, eraser: Eraser, stop: AbortSignal): Promise<void> {
  const where = { id: erasure.id };
  let ids = erasure.found === null ? undefined : (JSON.parse(erasure.found) as RecordIds);

  // The second round takes what was made from a record, or written to it, during the first.
  for (const isFirst of [true, false]) {
    if (!isFirst) await waitForOpenTransactions(db);
    const records = await findRecords(db, eraser, {
      stop,
      earlier: ids && { ids, since: erasure.createdAt },
    });
    const counts = ids ? undefined : JSON.stringify((await countOccurrences(db, eraser, records)).counts);
    // An erased record no longer leads to the others, so the list is stored first.
    ids = idsOfRecords(records);
    await db.erasure.update({ where, data: { found: JSON.stringify(ids), counts } });
    await eraseRecords(db, eraser, records, stop);
  }
  await sweepAttachments(db, erasure.teamId, { isErasure: true });
  await db.bundleChunk.deleteMany({ where: { teamId: erasure.teamId } });
}

/** Forgets whom the erasure was for, and says in the audit log how much it erased. */
function endRows(db: Database, id: string, isFailed: boolean): Promise<void> {
  return db.$transaction(async (tx) => {
    const [erasure] = await tx.erasure.updateManyAndReturn({
      where: { id, sealed: { not: null } },
      data: { sealed: null, found: null, isFailed },
    });
    if (!erasure) return;

    const what = `${isFailed ? "at most " : ""}${describeCounts(countsOf(erasure))}`;
    const actor = { teamId: erasure.teamId, userId: erasure.authorId };
    await audit(tx, actor, "privacy", `Erased by ${SUBJECT_KINDS[erasure.by as SubjectKind]}: ${what}`);
  });
}

/** A database's error may quote the row that it refused. */
function withoutMessage(error: unknown): Error {
  const { name, code = "", stack = "" } = error as Error & { code?: string };
  const safe = new Error(`${name} ${code} ${databaseErrorIn(error).originalCode ?? ""}`.trim());
  safe.stack = [safe.message, ...stack.split("\n").filter((line) => /^\s+at .*:\d+\)?$/.test(line))].join(
    "\n",
  );
  return safe;
}

/** Does whatever is left of an erasure. It is safe to call at any time, and any number of times. */
export async function runErasure(id: string, stop: AbortSignal): Promise<void> {
  const { db, queue, secrets } = runtime();
  const erasure = await db.erasure.findFirst({ where: { id, finishedAt: null } });
  if (!erasure) return;

  try {
    if (erasure.sealed !== null) {
      const opened = secrets.decrypt(erasure.sealed);
      if (opened !== undefined) {
        const { subject, salt } = JSON.parse(opened) as { subject: ErasureSubject; salt: string };
        await eraseRows(db, erasure, await createEraser(db, erasure.teamId, subject, salt), stop);
      }
      await endRows(db, id, opened === undefined);
    }
    await purgeDeadData(stop);
  } catch (error) {
    if (!stop.aborted) throw withoutMessage(error);
    // Another worker, or this one at its next start, goes on with it.
    return queue.send("erasure", id);
  }
  await db.erasure.update({ where: { id }, data: { finishedAt: new Date() } });
}

/** At start-up, queues the erasures that have not ended. */
export async function requeueErasures(): Promise<void> {
  const { db, queue } = runtime();
  const open = await db.erasure.findMany({ where: { finishedAt: null }, select: { id: true } });
  for (const { id } of open) await queue.send("erasure", id);
  queue.wake("erasure");
}
