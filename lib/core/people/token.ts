import { z } from "zod";
import { integerBetween, name } from "../values/schemas";
import { plural } from "../values/text";
import { DAY_MS } from "../values/time";
import { PERMISSIONS, type Permission } from "./permissions";

/** A management token works only for the API, a virtual key only for the proxy, and an ingest key only for sending traces. */
export const PREFIXES = { management: "mcm_", virtual: "avk_", ingest: "aik_" } as const;

/** The secret in an `Authorization` header, or an empty text. */
export function bearerOf(authorization: string | null | undefined): string {
  return /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "";
}

/** A use is noted once a minute, so that most requests write nothing. */
export function shouldNoteUse({ lastUsedAt }: { lastUsedAt: Date | null }): boolean {
  return Date.now() - (lastUsedAt?.getTime() ?? 0) > 60_000;
}

export const TOKEN_SCOPES: Permission[] = PERMISSIONS.filter((permission) => permission !== "model.proxy");

export const tokenInput = z.strictObject({
  name,
  scopes: z
    .array(z.enum(TOKEN_SCOPES))
    .min(1, "Choose what it may do.")
    .max(100)
    .describe("Within the caller's own."),
  expiresInDays: integerBetween(1, 365)
    .default(30)
    .describe("A token that a token makes ends no later than its maker."),
});

export const virtualKeyInput = tokenInput.omit({ scopes: true });

export const ingestKeyInput = tokenInput.pick({ name: true });

/** What a job needs to run `assay ci` on a snapshot of its own. */
export const CI_SCOPES: Permission[] = [
  "evaluation.read",
  "evaluation.manage",
  "evaluation.execute",
  "agent.manage",
  "agent.test",
];

const WARNING_DAYS = 7;

/** Such as "in 3 days" if the token expires soon, and otherwise null. */
export function nearExpiry(expiresAt: Date, now: number): string | null {
  const days = (expiresAt.getTime() - now) / DAY_MS;
  if (days <= 0 || days > WARNING_DAYS) return null;
  return days < 1 ? "within a day" : `in ${plural(Math.round(days), "day")}`;
}
