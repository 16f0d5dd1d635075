import type { z } from "zod";
import { AppError, conflict, parseInput } from "@/lib/core/errors";
import { newAccount } from "@/lib/core/people/schema";
import type { Prisma } from "@/lib/platform/database/client";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { isUniqueViolation } from "../unique-name";
import { liveLink, refuseLink } from "./links";
import { describeTeam } from "./slug";

// The link authorizes the caller. It is used up only if it creates a member.

/** What a link invites to, or null where it no longer works. */
export async function findInvitation(token: string) {
  const invitation = await runtime().db.invitation.findFirst({
    where: liveLink(token),
    include: { team: { include: { organization: true } } },
  });
  return invitation && { role: invitation.role, ...describeTeam(invitation.team) };
}

async function join(
  token: string,
  user: Prisma.UserCreateNestedOneWithoutMembershipsInput,
  ifTaken: AppError,
) {
  const { role, teamId, place } = (await findInvitation(token)) ?? refuseLink();
  try {
    await runtime().db.$transaction(async (tx) => {
      if ((await tx.invitation.deleteMany({ where: liveLink(token) })).count === 0) refuseLink();
      const member = await tx.membership.create({ data: { role, team: { connect: { id: teamId } }, user } });
      await audit(tx, member, "people", `Joined as ${role}`);
    });
    return { place };
  } catch (error) {
    throw isUniqueViolation(error) ? ifTaken : error;
  }
}

export async function acceptInvitation(token: string, account: z.input<typeof newAccount>) {
  if (!(await findInvitation(token))) refuseLink();
  const { password, ...user } = parseInput(newAccount, account);
  return join(
    token,
    { create: { ...user, passwordHash: await hashPassword(password) } },
    conflict("This email already has an account. Sign in to join with it.", "email"),
  );
}

export function acceptInvitationAs(userId: string, token: string) {
  return join(token, { connect: { id: userId } }, conflict("You are in this team already."));
}
