import { AppError } from "@/lib/core/errors";
import { runtime } from "@/lib/platform/runtime";
import { randomToken, hashToken } from "@/lib/platform/secrets";

/** Matches the invitation or the password reset of a one-time link that is still valid. */
export function liveLink(token: string) {
  return { tokenHash: hashToken(String(token)), expiresAt: { gt: new Date() } };
}

/** A new one-time link to a page, and the columns that store it. Only its token's hash is kept. */
export function newLink(page: string, lifetimeMs: number) {
  const token = randomToken();
  const columns = { tokenHash: hashToken(token), expiresAt: new Date(Date.now() + lifetimeMs) };
  return { link: `${runtime().publicUrl ?? ""}/${page}?token=${token}`, columns };
}

export function refuseLink(): never {
  throw new AppError(
    "not_authorized",
    "This link has been used, has expired or was revoked. Ask an admin for a new one.",
  );
}
