import type { z } from "zod";
import { invalid, parseInput } from "@/lib/core/errors";
import { passwordChange } from "@/lib/core/people/schema";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { checkCredentials } from "./check-credentials";
import { storePassword } from "./set-password";

// An account belongs to no team, so these functions are authorized by the signed-in user alone.

export async function findAccount(userId: string) {
  const { name, email, passwordHash } = await runtime().db.user.findUniqueOrThrow({ where: { id: userId } });
  return { name, email, hasPassword: passwordHash !== null };
}

export async function changePassword(userId: string, input: z.input<typeof passwordChange>): Promise<void> {
  const { current, password } = parseInput(passwordChange, input);
  const { email, hasPassword } = await findAccount(userId);
  // Rate-limited like a sign-in, so that an open session cannot be used to guess the password.
  if (hasPassword && !(await checkCredentials({ email, password: current }, `session ${userId}`)))
    throw invalid("This is not your current password.", "current");

  const passwordHash = await hashPassword(password);
  await runtime().db.$transaction((tx) =>
    storePassword(tx, userId, passwordHash, { byId: userId, summary: "Changed their password" }),
  );
}
