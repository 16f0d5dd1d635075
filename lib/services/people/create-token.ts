import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { PERMISSIONS } from "@/lib/core/permissions";
import { name } from "@/lib/core/schemas/common";
import { hashToken, randomToken } from "@/lib/platform/secrets";
import { useCase } from "../use-case";

const LIFETIME_MS = 30 * 24 * 3600 * 1000;

/** The token is returned once. Only its hash is kept. */
export const createToken = useCase({
  permission: "team.manage",
  input: z.strictObject({ name, scopes: z.array(z.enum(PERMISSIONS)).min(1) }),
  async run({ name, scopes }, { db, teamId, userId, can }) {
    if (!scopes.every(can))
      throw new AppError("not_authorized", "A token cannot do more than whoever makes it.");

    const token = `mcm_${randomToken()}`;
    const { id } = await db.apiToken.create({
      data: {
        teamId,
        name,
        scopes,
        tokenHash: hashToken(token),
        expiresAt: new Date(Date.now() + LIFETIME_MS),
        membership: { connect: { userId_teamId: { userId, teamId } } },
      },
    });
    return { id, token };
  },
});
