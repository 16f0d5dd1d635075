import { z } from "zod";
import { ROLES, type Role } from "@/lib/core/permissions";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, randomToken } from "@/lib/platform/secrets";
import { useCase } from "../use-case";

const LIFETIME_MS = 7 * 24 * 3600 * 1000;

/** The link is returned once. Only its hash is kept. */
export const inviteMember = useCase({
  permission: "team.manage",
  input: z.strictObject({ role: z.enum(Object.keys(ROLES) as Role[]) }),
  async run({ role }, { db, teamId }) {
    const token = randomToken();
    const { id } = await db.invitation.create({
      data: { teamId, role, tokenHash: hashToken(token), expiresAt: new Date(Date.now() + LIFETIME_MS) },
    });
    return { id, link: `${runtime().publicUrl ?? ""}/invite?token=${token}` };
  },
});
