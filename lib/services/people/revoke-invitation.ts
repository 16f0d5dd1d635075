import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { audit } from "../audit/audit";
import { found, useCase } from "../use-case";

export const revokeInvitation = useCase({
  permission: "team.manage",
  input: z.strictObject({ invitationId: id }),
  run: ({ invitationId }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { id: invitationId, teamId: context.teamId };
      const { role } = found(await tx.invitation.findFirst({ where }), "invitation");
      const { count } = await tx.invitation.deleteMany({ where });
      found(count || null, "invitation");
      await audit(tx, context, "people", `Revoked an invitation link for the role of ${role}`);
    }),
});
