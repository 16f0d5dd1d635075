import type { z } from "zod";
import { AppError, parseInput } from "@/lib/core/errors";
import { newAccount } from "@/lib/core/schemas/people";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { hashToken } from "@/lib/platform/secrets";
import { isUniqueViolation } from "../unique-name";

const live = (token: string) => ({ tokenHash: hashToken(token), expiresAt: { gt: new Date() } });

const SPENT = "This link has been used, has expired or was revoked. Ask an admin for a new one.";

/** What a link invites to, or null where it no longer works. */
export async function findInvitation(token: string) {
  const invitation = await runtime().db.invitation.findFirst({
    where: live(token),
    include: { team: { include: { organization: true } } },
  });
  return (
    invitation && {
      role: invitation.role,
      teamId: invitation.teamId,
      orgName: invitation.team.organization.name,
    }
  );
}

/** The link is the caller's authority. It is spent only if the account is made. */
export async function acceptInvitation(token: string, account: z.input<typeof newAccount>): Promise<void> {
  const invitation = await findInvitation(token);
  if (!invitation) throw new AppError("not_authorized", SPENT);

  const { password, ...user } = parseInput(newAccount, account);
  const passwordHash = await hashPassword(password);

  try {
    await runtime().db.$transaction(async (tx) => {
      if ((await tx.invitation.deleteMany({ where: live(token) })).count === 0)
        throw new AppError("not_authorized", SPENT);
      await tx.membership.create({
        data: {
          role: invitation.role,
          team: { connect: { id: invitation.teamId } },
          user: { create: { ...user, passwordHash } },
        },
      });
    });
  } catch (error) {
    throw isUniqueViolation(error)
      ? new AppError("resource_conflict", "This email already has an account. Sign in instead.", "email")
      : error;
  }
}
