import { z } from "zod";
import { roleName } from "@/lib/core/people/schema";
import { DAY_MS } from "@/lib/core/people/token";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, randomToken } from "@/lib/platform/secrets";
import { audit } from "../audit/audit";
import { useCase } from "../use-case";

const LIFETIME_MS = 7 * DAY_MS;

/** The link is returned once. Only its hash is kept. */
export const inviteMember = useCase({
  permission: "team.manage",
  input: z.strictObject({ role: roleName }),
  run: ({ role }, context) =>
    context.db.$transaction(async (tx) => {
      const { teamId, memberId: authorId } = context;
      const token = randomToken();
      const { id } = await tx.invitation.create({
        data: {
          teamId,
          authorId,
          role,
          tokenHash: hashToken(token),
          expiresAt: new Date(Date.now() + LIFETIME_MS),
        },
      });
      await audit(tx, context, "people", `Made an invitation link for the role of ${role}`);
      return { id, link: `${runtime().publicUrl ?? ""}/invite?token=${token}` };
    }),
});
