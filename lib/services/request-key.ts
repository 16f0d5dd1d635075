import { setTimeout as sleep } from "node:timers/promises";
import { v7 as newId } from "uuid";
import { AppError, unavailable } from "@/lib/core/errors";
import { settingsHash } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import type { Context } from "./use-case";

/** Stores a request's reply. Call it in the transaction that makes the request's work visible. */
export type StoreReply<Reply> = (tx: Db, reply: Reply) => Promise<Reply>;

/** A `StoreReply` that takes its type from the reply. */
type StoreAnyReply = <Reply>(tx: Db, reply: Reply) => Promise<Reply>;

/** How long a key stays held by a process that has died. */
const HOLD_SECONDS = 15;

/**
 * Does the work once for a key. The same request again gets the first one's reply, and waits for it if need be.
 * A request that fails leaves its key free.
 */
export async function onceForKey<Reply>(
  { db, teamId }: Context,
  kind: string,
  key: string | undefined,
  request: object,
  work: (storeReply: StoreAnyReply) => Promise<Reply>,
): Promise<Reply> {
  if (key === undefined) return work(async (_, reply) => reply);

  const requestHash = settingsHash(request);
  const holder = newId();
  const hold = async () =>
    (await db.$executeRaw`
      INSERT INTO "Receipt" AS r ("teamId", kind, key, "requestHash", holder, "heldUntil")
      VALUES (${teamId}::uuid, ${kind}, ${key}, ${requestHash}, ${holder}::uuid, now() + ${HOLD_SECONDS} * interval '1 second')
      ON CONFLICT ("teamId", kind, key) DO UPDATE
        SET "requestHash" = excluded."requestHash", holder = excluded.holder, "heldUntil" = excluded."heldUntil"
        WHERE r.reply IS NULL AND (r."heldUntil" < now() OR r.holder = excluded.holder)`) > 0;

  while (!(await hold())) {
    const earlier = await db.receipt.findUnique({ where: { teamId_kind_key: { teamId, kind, key } } });
    if (earlier?.reply && earlier.requestHash !== requestHash)
      throw new AppError("request_key_conflict", undefined, "requestKey");
    if (earlier?.reply) return JSON.parse(earlier.reply) as Reply;
    await sleep(100);
  }

  const held = { teamId, kind, key, holder, reply: null };
  const renewal = setInterval(() => void hold().catch(() => {}), (HOLD_SECONDS * 1000) / 3);
  try {
    return await work(async (tx, reply) => {
      const { count } = await tx.receipt.updateMany({ where: held, data: { reply: JSON.stringify(reply) } });
      if (count === 0) throw unavailable("Another request took this key over. Send this one again.");
      return reply;
    });
  } catch (error) {
    await db.receipt.deleteMany({ where: held });
    throw error;
  } finally {
    clearInterval(renewal);
  }
}

/** Wraps the `run` of a use case that appends or pays. Its input takes a `requestKey`, which `useRequestKey` sends. */
export function idempotent<Input extends { requestKey?: string }, Reply>(
  kind: string,
  run: (request: Omit<Input, "requestKey">, context: Context, storeReply: StoreAnyReply) => Promise<Reply>,
): (input: Input, context: Context) => Promise<Reply> {
  return ({ requestKey, ...request }, context) =>
    onceForKey<Reply>(context, kind, requestKey, request, (storeReply) => run(request, context, storeReply));
}
