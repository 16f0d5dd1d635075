import { z } from "zod";
import { conflict } from "@/lib/core/errors";
import { can } from "@/lib/core/people/permissions";
import { roleName } from "@/lib/core/people/schema";
import { id } from "@/lib/core/values/schemas";
import type { Db, Membership } from "@/lib/platform/database/client";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { lockRow } from "../lock-row";
import { found, useCase, type Context } from "../use-case";

/** Locks the team, so that two admins cannot each take the other's role away. */
async function lockMember(tx: Db, { teamId }: Context, id: string, staysAdmin: boolean) {
  await lockRow(tx, "Team", teamId);
  const member = found(
    await tx.membership.findFirst({ where: { id, teamId }, include: { user: true } }),
    "member",
  );
  if (!staysAdmin && (await tx.membership.count({ where: { teamId, role: "admin", id: { not: id } } })) === 0)
    throw conflict("A team needs an admin. Make someone else one first.");
  return member;
}

/** Releases the scenarios that were dealt to a member. Their labels stay. */
async function releaseScenarios(tx: Db, { teamId, userId }: Membership): Promise<void> {
  await tx.scenarioHold.deleteMany({ where: { rater: { teamId, userId }, expiresAt: { not: null } } });
  await tx.reviewer.deleteMany({ where: { rater: { teamId, userId } } });
}

/** `from` is the role that the caller saw. If another admin has changed it since, nothing is changed. */
export const changeRole = useCase({
  permission: "team.manage",
  input: z.strictObject({ memberId: id, role: roleName, from: roleName.optional() }),
  run: ({ memberId, role, from }, context) =>
    context.db.$transaction(async (tx) => {
      const member = await lockMember(tx, context, memberId, role === "admin");
      if (member.role === role) return;
      refuseIfChanged(
        from,
        member.role,
        `Someone gave ${member.user.name} the role of ${member.role} meanwhile, so nothing was changed.`,
      );

      await tx.membership.update({ where: { id: memberId }, data: { role } });
      // Delete the member's invitations, or a former admin could use one to get the role back.
      await tx.invitation.deleteMany({ where: { authorId: memberId } });
      if (!can(role, "review.annotate")) await releaseScenarios(tx, member);
      await audit(
        tx,
        context,
        "people",
        `Changed the role of ${member.user.email} from ${member.role} to ${role}`,
      );
    }),
});

/** The member's tokens, the links that they made and any link to reset their password end with the membership. */
export const removeMember = useCase({
  permission: "team.manage",
  input: z.strictObject({ memberId: id }),
  run: ({ memberId }, context) =>
    context.db.$transaction(async (tx) => {
      const member = await lockMember(tx, context, memberId, false);
      await releaseScenarios(tx, member);
      await tx.passwordReset.deleteMany({
        where: { userId: member.userId, author: { teamId: member.teamId } },
      });
      await tx.membership.delete({ where: { id: memberId } });
      await audit(tx, context, "people", `Removed ${member.user.email}, who was ${member.role}`);
    }),
});
