import type { z } from "zod";
import { invalid, parseInput } from "@/lib/core/errors";
import { passwordFor } from "@/lib/core/people/schema";
import type { Db } from "@/lib/platform/database/client";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { auditAccount } from "../audit/audit";

/**
 * The only way that a password changes, so that each change is audited. It ends every session and reset link of the
 * account, and forgets wrong guesses. `byId` is null for whoever runs the server.
 */
export async function storePassword(
  tx: Db,
  userId: string,
  passwordHash: string | null,
  { byId, summary }: { byId: string | null; summary: string },
): Promise<void> {
  const user = await tx.user.update({ where: { id: userId }, data: { passwordHash } });
  await tx.session.deleteMany({ where: { userId } });
  await tx.passwordReset.deleteMany({ where: { userId } });
  await tx.rateLimit.deleteMany({ where: { key: `account:${user.email}` } });
  await auditAccount(tx, userId, byId, summary);
}

/** For a caller who has shown that they run the server. */
export async function setPassword(input: z.input<typeof passwordFor>): Promise<void> {
  const { email, password } = parseInput(passwordFor, input);
  const passwordHash = await hashPassword(password);

  await runtime().db.$transaction(async (tx) => {
    const user = await tx.user.findUnique({ where: { email } });
    if (!user) throw invalid(`Nobody has the email ${email}.`);
    await storePassword(tx, user.id, passwordHash, { byId: null, summary: `Set the password of ${email}` });
  });
}
