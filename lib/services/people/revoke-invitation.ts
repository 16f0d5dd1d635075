import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { found, useCase } from "../use-case";

export const revokeInvitation = useCase({
  permission: "team.manage",
  input: z.strictObject({ invitationId: id }),
  async run({ invitationId }, { db, teamId }) {
    const { count } = await db.invitation.deleteMany({ where: { id: invitationId, teamId } });
    found(count || null, "invitation");
  },
});
