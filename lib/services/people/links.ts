import { AppError } from "@/lib/core/errors";
import { hashToken } from "@/lib/platform/secrets";

/** Matches the invitation or the password reset of a one-time link that is still valid. */
export function liveLink(token: string) {
  return { tokenHash: hashToken(String(token)), expiresAt: { gt: new Date() } };
}

export function refuseLink(): never {
  throw new AppError(
    "not_authorized",
    "This link has been used, has expired or was revoked. Ask an admin for a new one.",
  );
}
