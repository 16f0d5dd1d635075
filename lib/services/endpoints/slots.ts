// A call that is in flight, or next in its process, has a row in ConnectionSlot. The oldest rows get the slots. While
// no call waits for one, a process passes its slots from call to call without asking the database.
import { EventEmitter, once } from "node:events";
import { v7 as newId } from "uuid";
import { messageOf } from "@/lib/core/errors";
import { shared } from "@/lib/engine/shared";
import type { Connection, Database } from "@/lib/platform/database/client";
import { log } from "@/lib/platform/log";
import { lockRow } from "../lock-row";

/** A row that is not renewed for this long belonged to a process that has died. */
const LEASE_SECONDS = 15;

/** How soon a slot that another process gave up is noticed. */
const POLL_MS = 100;

/** How soon a process notices that another waits. It then also gives up the slots that have been idle for as long. */
const CHECK_MS = 250;

const state = shared("connection slots", () => ({
  byConnection: new Map<string, Slots>(),
  /** Only a process that runs jobs makes calls in quick succession. */
  keepsIdleSlots: false,
}));

export function warnOfLimit(error: unknown): null {
  log.warn({ reason: messageOf(error) }, "A connection's limit could not be checked");
  return null;
}

/** This process's rows for one connection. */
class Slots {
  readonly #rows = new Set<string>();
  readonly #releases = new EventEmitter().setMaxListeners(0);
  /** The one that was used last comes last. */
  #idle: { id: string; since: number }[] = [];
  #isContended = false;
  #checks?: NodeJS.Timeout;
  #renewedAt = 0;

  constructor(
    readonly db: Database,
    private readonly connection: Pick<Connection, "id" | "teamId">,
  ) {}

  /** Waits for a slot, and gives the function that frees it. Null if stopped first. */
  async take(stop: AbortSignal): Promise<(() => void) | null> {
    const id = this.#idle.pop()?.id ?? (await this.#queue(stop));
    return id === null ? null : () => this.#free(id);
  }

  dropIdle(idleForMs = 0): void {
    const kept = this.#idle.filter(({ since }) => performance.now() - since < idleForMs);
    this.#delete(this.#idle.slice(0, this.#idle.length - kept.length).map(({ id }) => id));
    this.#idle = kept;
  }

  async #queue(stop: AbortSignal): Promise<string | null> {
    const id = newId();
    this.#rows.add(id);
    this.#checks ??= setInterval(() => void this.#check().catch(warnOfLimit), CHECK_MS);
    while (!stop.aborted) {
      const mayBeFree = once(this.#releases, "release", { signal: AbortSignal.timeout(POLL_MS) }).catch(
        () => {},
      );
      if (await this.#isTurnOf(id).catch(warnOfLimit)) return id;
      this.#isContended = true;
      this.dropIdle();
      await mayBeFree;
    }
    this.#delete([id]);
    return null;
  }

  #isTurnOf(slotId: string): Promise<boolean> {
    const { id, teamId } = this.connection;
    return this.db.$transaction(async (tx) => {
      await lockRow(tx, "Connection", id);
      const rows = await tx.$queryRaw<unknown[]>`
        WITH lapsed AS (
          DELETE FROM "ConnectionSlot" WHERE "connectionId" = ${id}::uuid AND id <> ${slotId}::uuid AND "expiresAt" < now()
        ), mine AS (
          INSERT INTO "ConnectionSlot" (id, "teamId", "connectionId", "expiresAt")
          VALUES (${slotId}::uuid, ${teamId}::uuid, ${id}::uuid, now() + ${LEASE_SECONDS}::int * interval '1 s')
          ON CONFLICT (id) DO UPDATE SET "expiresAt" = excluded."expiresAt" RETURNING place
        )
        SELECT 1 FROM "Connection" c WHERE c.id = ${id}::uuid AND (c."maxConcurrency" IS NULL OR c."maxConcurrency" > (
          SELECT count(*) FROM "ConnectionSlot" s, mine
          WHERE s."connectionId" = c.id AND s.place < mine.place AND s."expiresAt" >= now()))`;
      return rows.length > 0;
    });
  }

  #free(id: string): void {
    if (this.#isContended || !state.keepsIdleSlots) this.#delete([id]);
    else this.#idle.push({ id, since: performance.now() });
  }

  #delete(ids: string[]): void {
    if (ids.length === 0) return;
    for (const id of ids) this.#rows.delete(id);
    if (this.#rows.size === 0) this.#checks = void clearInterval(this.#checks);
    this.db.connectionSlot
      .deleteMany({ where: { id: { in: ids } } })
      .then(() => this.#releases.emit("release"), warnOfLimit);
  }

  async #check(): Promise<void> {
    const mine = [...this.#rows];
    const isDue = performance.now() - this.#renewedAt > (LEASE_SECONDS * 1000) / 3;
    if (isDue) this.#renewedAt = performance.now();
    // Without an answer, the rows may lapse.
    let isFree = false;
    try {
      const [row] = await this.db.$queryRaw<{ isFree: boolean }[]>`
        WITH renewed AS (
          UPDATE "ConnectionSlot" SET "expiresAt" = now() + ${LEASE_SECONDS}::int * interval '1 s'
          WHERE ${isDue}::boolean AND id = ANY(${mine}::uuid[]))
        SELECT coalesce("maxConcurrency" >= (
          SELECT count(*) FROM "ConnectionSlot"
          WHERE "connectionId" = c.id AND "expiresAt" >= now() AND id <> ALL(${mine}::uuid[])) + ${mine.length}::int, true) AS "isFree"
        FROM "Connection" c WHERE id = ${this.connection.id}::uuid`;
      isFree = !!row?.isFree;
    } finally {
      this.#isContended = !isFree;
      this.dropIdle(isFree ? CHECK_MS : 0);
    }
  }
}

export function slotsOf(db: Database, connection: Connection): Pick<Slots, "take"> {
  const known = state.byConnection.get(connection.id);
  const slots = known?.db === db ? known : new Slots(db, connection);
  state.byConnection.set(connection.id, slots);
  return slots;
}

/** Idle slots are given up at the shutdown, or their rows would hold up the next process until they lapse. */
export function keepIdleSlotsUntil(shutdown: AbortSignal): void {
  state.keepsIdleSlots = !shutdown.aborted;
  shutdown.addEventListener("abort", () => {
    state.keepsIdleSlots = false;
    for (const slots of state.byConnection.values()) slots.dropIdle();
  });
}
