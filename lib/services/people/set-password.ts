import type { z } from "zod";
import { invalid, parseInput } from "@/lib/core/errors";
import { passwordFor } from "@/lib/core/schemas/people";
import type { Db, User } from "@/lib/platform/database/client";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { auditAccount } from "../audit/audit";

/** Ends every session and reset link of the account, and forgets wrong guesses. */
export async function storePassword(tx: Db, userId: string, passwordHash: string | null): Promise<User> {
  const user = await tx.user.update({ where: { id: userId }, data: { passwordHash } });
  await tx.session.deleteMany({ where: { userId } });
  await tx.passwordReset.deleteMany({ where: { userId } });
  await tx.rateLimit.deleteMany({ where: { key: `account:${user.email}` } });
  return user;
}

/** For a caller who has shown that they run the server. */
export async function setPassword(input: z.input<typeof passwordFor>): Promise<void> {
  const { email, password } = parseInput(passwordFor, input);
  const passwordHash = await hashPassword(password);

  await runtime().db.$transaction(async (tx) => {
    const user = await tx.user.findUnique({ where: { email } });
    if (!user) throw invalid(`Nobody has the email ${email}.`);
    await storePassword(tx, user.id, passwordHash);
    await auditAccount(tx, user.id, null, `Set the password of ${email}`);
  });
}
