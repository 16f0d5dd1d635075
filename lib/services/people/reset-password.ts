import { z } from "zod";
import { AppError, parseInput } from "@/lib/core/errors";
import { passwordChoice } from "@/lib/core/people/schema";
import { id } from "@/lib/core/values/schemas";
import { DAY_MS } from "@/lib/core/values/time";
import type { Db } from "@/lib/platform/database/client";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { found, useCase } from "../use-case";
import { newLink, liveLink, refuseLink } from "./links";
import { storePassword } from "./set-password";

/** Whoever resets a password can sign in with it, so they must be an admin of every team that the user is in. */
async function mayReset(db: Db, adminId: string, userId: string): Promise<boolean> {
  const team = { members: { none: { userId: adminId, role: "admin" as const } } };
  return (await db.membership.count({ where: { userId, team } })) === 0;
}

export const issueResetLink = useCase({
  permission: "team.manage",
  input: z.strictObject({ memberId: id }),
  run: ({ memberId }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { id: memberId, teamId: context.teamId };
      const { user } = found(await tx.membership.findFirst({ where, include: { user: true } }), "member");
      if (!(await mayReset(tx, context.userId, user.id))) {
        throw new AppError(
          "not_authorized",
          `${user.name} is also in a team that you are not an admin of. Whoever runs the server can use assay reset-password.`,
        );
      }

      const { link, columns } = newLink("reset", DAY_MS);
      await tx.passwordReset.deleteMany({ where: { userId: user.id } });
      await tx.passwordReset.create({ data: { userId: user.id, authorId: context.memberId, ...columns } });
      await audit(tx, context, "people", `Made a link to reset the password of ${user.email}`);
      return { link };
    }),
});

/** Whose password a link resets, or null where it no longer works. */
export async function findReset(token: string) {
  const { db } = runtime();
  const reset = await db.passwordReset.findFirst({
    where: liveLink(token),
    include: { user: true, author: true },
  });
  if (reset?.author.role !== "admin") return null;

  const isMember = await db.membership.count({
    where: { userId: reset.userId, teamId: reset.author.teamId },
  });
  const works = isMember > 0 && (await mayReset(db, reset.author.userId, reset.userId));
  return works ? { userId: reset.userId, email: reset.user.email } : null;
}

/** The link authorizes the caller. */
export async function resetPassword(token: string, input: z.input<typeof passwordChoice>): Promise<void> {
  const { userId } = (await findReset(token)) ?? refuseLink();
  const passwordHash = await hashPassword(parseInput(passwordChoice, input).password);

  await runtime().db.$transaction(async (tx) => {
    if ((await tx.passwordReset.deleteMany({ where: liveLink(token) })).count === 0) refuseLink();
    await storePassword(tx, userId, passwordHash, {
      byId: userId,
      summary: "Chose a new password through a reset link",
    });
  });
}
