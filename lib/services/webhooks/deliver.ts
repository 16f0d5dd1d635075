import sql from "sql-template-tag";
import { storable } from "@/lib/core/values/text";
import { DAY_MS } from "@/lib/core/values/time";
import { DELIVERY_DAYS } from "@/lib/core/webhook/schema";
import type { WebhookDelivery } from "@/lib/platform/database/client";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { CHUNK } from "../chunks";
import { frequentQuery, query } from "../query";
import { RECEIVER, sendDelivery } from "./send";

const HOUR = 3600;

/** The wait in seconds after each failed try. After the last, the delivery has failed. */
const WAITS = [5, 60, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 24 * HOUR];

/** How long a try holds its delivery. If its process dies, another makes the try again after this. */
const HOLD_SECONDS = 4 * RECEIVER.timeoutSeconds;

type Claimed = Pick<WebhookDelivery, "id" | "webhookId" | "event" | "tries" | "createdAt">;

/** Starts one due delivery for each webhook, as Slack takes a message a second. A slow receiver holds up no other. */
export async function startDeliveries(shutdown: AbortSignal): Promise<void> {
  // The time is tested again under the lock, since another server may have claimed the row meanwhile.
  const claimed = await frequentQuery<Claimed>(sql`
    UPDATE "WebhookDelivery" SET tries = tries + 1, "nextTryAt" = now() + ${HOLD_SECONDS}::int * interval '1 second'
    WHERE id IN (
      SELECT id FROM "WebhookDelivery" WHERE "nextTryAt" <= now() AND id IN (
        SELECT DISTINCT ON ("webhookId") id FROM "WebhookDelivery" WHERE "nextTryAt" <= now()
        ORDER BY "webhookId", "nextTryAt")
      FOR UPDATE SKIP LOCKED)
    RETURNING id, "webhookId", event, tries, "createdAt"`);

  for (const delivery of claimed) {
    deliver(delivery).catch((error: unknown) => {
      if (!shutdown.aborted)
        log.error({ err: error }, "A webhook's delivery failed, and will be tried again");
    });
  }
}

async function deliver(delivery: Claimed): Promise<void> {
  const { db } = runtime();
  const { id, webhookId, tries } = delivery;
  const webhook = await db.webhook.findUnique({ where: { id: webhookId } });
  if (!webhook) return;

  const { isDelivered, isGone, outcome, retryAfterMs = 0 } = await sendDelivery(db, webhook, delivery);
  const wait = isDelivered || isGone ? undefined : WAITS[tries - 1];
  // The jitter spreads out the deliveries that one outage failed together.
  const seconds = wait && Math.max(wait * (1 + Math.random() / 10), Math.min(retryAfterMs, DAY_MS) / 1000);
  const status = isDelivered ? "delivered" : seconds ? "pending" : "failed";
  await query(
    db,
    sql`
    UPDATE "WebhookDelivery"
    SET status = ${status}::"DeliveryStatus", outcome = ${storable(outcome)},
      "nextTryAt" = now() + ${seconds ?? null}::float8 * interval '1 second'
    WHERE id = ${id}::uuid AND tries = ${tries}`,
  );
}

export async function pruneDeliveries(): Promise<void> {
  const { db } = runtime();
  const where = { createdAt: { lt: new Date(Date.now() - DELIVERY_DAYS * DAY_MS) } };
  while ((await db.webhookDelivery.deleteMany({ where, limit: CHUNK })).count === CHUNK);
}
