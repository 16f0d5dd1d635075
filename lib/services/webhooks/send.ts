import { Webhook as Signer } from "standardwebhooks";
import { teamPathOf } from "@/lib/core/people/team-path";
import { consolePaths } from "@/lib/core/web/paths";
import type { WebhookEvent } from "@/lib/core/webhook/events";
import { payloadOf } from "@/lib/core/webhook/payload";
import type { HttpReply } from "@/lib/engine/calls/endpoint";
import { CallError, retryAdviceIn } from "@/lib/engine/calls/problem";
import { sendRequest } from "@/lib/engine/calls/wire";
import type { Db, Webhook, WebhookDelivery } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";

export const RECEIVER = { name: "The receiver", timeoutSeconds: 15, maxReplyMib: 1 };

export interface Sent {
  isDelivered: boolean;
  /** It never quotes the reply, which may come from any address that the server can reach. */
  outcome: string;
  /** The receiver wants no further try. */
  isGone?: boolean;
  retryAfterMs?: number;
}

const UNREADABLE = "Its address was encrypted with another secret than this server's. Enter it again.";

/** Makes one try. Each is signed afresh, since receivers refuse an old timestamp. */
export async function sendDelivery(
  db: Db,
  webhook: Webhook,
  { id, event, createdAt }: Pick<WebhookDelivery, "id" | "event" | "createdAt">,
): Promise<Sent> {
  const { secrets, publicUrl: origin = webhook.consoleUrl } = runtime();
  const url = secrets.decrypt(webhook.url);
  const secret = secrets.decrypt(webhook.secret);
  if (!url || !secret) return { isDelivered: false, outcome: UNREADABLE };

  const team = await db.team.findUniqueOrThrow({
    where: { id: webhook.teamId },
    include: { organization: true },
  });
  const place = { team: team.name, origin, paths: consolePaths(teamPathOf(team)) };
  const body = JSON.stringify(payloadOf(JSON.parse(event) as WebhookEvent, createdAt, place));
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "user-agent": "Assay",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Signer(secret).sign(id, now, body),
  };
  return sendRequest(RECEIVER, { method: "POST", url, headers, body }).then(answered, unanswered);
}

function answered(reply: HttpReply): Sent {
  const { status } = reply;
  const advice =
    status >= 300 && status < 400 ? " Redirects are not followed, so enter the new address." : "";
  return {
    isDelivered: status < 300,
    outcome: `The receiver answered HTTP ${status}.${advice}`,
    isGone: status === 410,
    retryAfterMs: retryAdviceIn(reply).retryAfterMs,
  };
}

function unanswered(error: unknown): Sent {
  if (!(error instanceof CallError)) throw error;
  // Only a successful reply is ever unreadable, and its text is not needed.
  if ("code" in error.problem && error.problem.code === "unreadable_reply")
    return { isDelivered: true, outcome: "The receiver accepted it." };
  return { isDelivered: false, outcome: error.message };
}
